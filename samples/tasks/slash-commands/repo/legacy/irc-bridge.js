// Kept for one old deployment. IRC has no quoting, so splitting on spaces is right here.
export var words = function (line) { return line.split(" ") }
