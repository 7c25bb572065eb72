BEGIN { FS = "," }
NR == 1 { next }
NF != 3 || $2 !~ /^[0-9]+$/ { print "catalog.csv:" NR ": a row is a name, a whole number and variables"; bad = 1 }
{
    file = "templates/" $1 ".txt"
    text = ""
    while ((getline line < file) > 0) text = text line
    count = split($3, names, " ")
    for (n = 1; n <= count; n++) gsub("[{][{]" names[n] "[}][}]", "", text)
    if (text == "" || index(text, "{{")) { print file ": is empty or uses an undeclared variable"; bad = 1 }
}
END { if (!bad) print NR - 1 " templates are valid"; exit bad }
