"""What Rust's standard library, and the commonest derives, bring to a type."""

PRELUDE = frozenset(
    {"std", "core", "alloc", "Option", "Some", "None", "Result", "Ok", "Err", "Box", "Vec", "String", "drop"}
    | {"Clone", "Copy", "Default", "Drop", "Eq", "Ord", "PartialEq", "PartialOrd", "Send", "Sized", "Sync", "Unpin"}
    | {"From", "Into", "TryFrom", "TryInto", "AsRef", "AsMut", "ToOwned", "ToString", "Fn", "FnMut", "FnOnce"}
    | {"Iterator", "IntoIterator", "FromIterator", "Extend", "DoubleEndedIterator", "ExactSizeIterator", "size_of"}
    | {"Future", "IntoFuture", "size_of_val", "align_of", "proc_macro", "str", "char", "bool", "f32", "f64"}
    | {f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128, "size")}
)
_TRAITS = {
    # What any type may have, by a blanket implementation or through the pointer that holds it.
    "": "into try_into from try_from to_string to_owned borrow borrow_mut type_id clone as_ref as_mut deref into_iter",
    **dict.fromkeys(("Copy", "Eq", "Send", "Sync", "Sized", "Unpin", "From", "Into", "TryFrom", "AsRef", "AsMut"), ""),
    **dict.fromkeys(("Debug", "Display"), "fmt"),
    "Clone": "clone_from",
    "Default": "default",
    "Drop": "drop",
    "PartialEq": "eq ne",
    "PartialOrd": "partial_cmp lt le gt ge",
    "Ord": "cmp max min clamp",
    "Hash": "hash hash_slice",
    "FromStr": "from_str",
    "FromIterator": "from_iter",
    "IntoIterator": "",
    "Error": "source description cause provide fmt",
    "Serialize": "serialize",
    "Deserialize": "deserialize",
    **{operator: operator.lower() for operator in ("Add", "Sub", "Mul", "Div", "Neg", "Not", "Index")},
}


def has_member(trait: str, member: str) -> bool | None:
    if trait in _TRAITS:
        return member in _TRAITS[trait].split()
    return False if member[:1].isupper() and not member.isupper() and member not in _ASSOCIATED else None


_ASSOCIATED = ("Item", "Output", "Error", "Err", "Target", "Future", "Response")
