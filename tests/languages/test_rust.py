import pytest

from tests.languages.project import broken, findings

LIB, SHAPES, MORE, DRAW = "src/lib.rs", "src/shapes/mod.rs", "src/shapes/more.rs", "src/draw.rs"
PROJECT = {
    "Cargo.toml": '[package]\nname = "easel-kit"\nversion = "0.1.0"\nedition = "2021"\n',
    LIB: """
        pub mod draw; // @mod
        pub mod shapes;
        pub use shapes::Canvas;

        pub const DPI: u32 = 96;

        pub trait Paint {
            fn paint(&self, layer: u8);
        }
    """,
    SHAPES: """
        mod more;

        #[derive(Clone)]
        pub struct Canvas {
            pub width: u32,
        }

        pub enum Shape {
            Dot,
            Line(u32),
            Rect { w: u32 },
        }

        impl Canvas {
            pub fn new() -> Result<Self, ()> {
                Ok(Self { width: 1 }) // @self-literal
            }
            pub fn width(&self) -> u32 { 0 }
        }

        impl Default for Canvas { fn default() -> Self { todo!() } }

        pub fn scale(by: u32) -> u32 { 0 }

        #[cfg(test)]
        mod tests {
            use super::*;
            fn doubles() {
                assert_eq!(scale(2), 4); // @assert
            }
        }
    """,
    MORE: """
        use super::Canvas;

        impl Canvas {
            pub fn wipe(&self) {}
        }

        impl crate::Paint for Canvas { // @impl
            fn paint(&self, layer: u8) {} // @paint
        }
    """,
    DRAW: """
        use crate::shapes::{self, Canvas, Shape as Figure};

        impl crate::Paint for String { // @foreign
            fn paint(&self, layer: u8) {} // @foreign-paint
        }

        pub fn draw(figure: &Figure, all: &[Canvas]) -> Result<u32, ()> {
            let canvas = Canvas::new()?;
            canvas.wipe(); // @wipe
            Canvas::wipe(&canvas); // @through-type
            for other in all.iter() {
                println!("{}", other.width()); // @getter
            }
            let _ = Canvas { width: crate::DPI, ..Canvas::default() }; // @dpi
            let _ = matches!(figure, Figure::Dot); // @matches
            let _ = match figure { Figure::Line(..) => 1, _ => 0 };
            let size = match figure { // @match
                Figure::Dot => 0, // @dot
                Figure::Line(n) => *n, // @line
                Figure::Rect { w } => shapes::scale(*w), // @rect
            };
            let scale = |a: u32| a;
            Ok(scale(size))
        }
    """,
    "tests/api.rs": """
        use easel_kit::Canvas; // @outside
        use easel_kit::draw::draw; // @module
        fn main() { let _ = Canvas::new(); }
    """,
}
CASES = {
    "function gains a parameter, and a closure has its name": ([(SHAPES, "by: u32", "by: u32, c: u8")], "assert rect"),
    "parameter becomes optional": ([(SHAPES, "by: u32", "by: Option<u32>")], "assert"),
    "function renamed": ([(SHAPES, "fn scale", "fn zoom")], "assert rect"),
    "old name kept by use": ([(SHAPES, "pub fn scale", "pub use self::zoom as scale;\npub fn zoom")], ""),
    "constant removed": ([(LIB, "DPI", "DOTS")], "dpi"),
    "method in another file": ([(MORE, "wipe(&self)", "wipe(&self, hard: bool)")], "through-type wipe"),
    "impl block removed": ([(MORE, "impl Canvas {\n    pub fn wipe(&self) {}\n}", "")], "through-type wipe"),
    "method moved between files": (
        [(MORE, "pub fn wipe(&self) {}", ""), (SHAPES, "pub fn width", "pub fn wipe(&self) {}\npub fn width")],
        "",
    ),
    "getter removed while its field stays": ([(SHAPES, "fn width", "fn breadth")], "getter"),
    "field added": ([(SHAPES, "pub width: u32,", "pub width: u32, pub height: u32,")], "self-literal"),
    "impl replaced by a derive": (
        [(SHAPES, "impl Default", "// impl Default"), (SHAPES, "(Clone)", "(Clone, Default)")],
        "",
    ),
    "variant added": ([(SHAPES, "Dot,", "Dot, Arc,")], "match"),
    "variant removed": ([(SHAPES, "Dot,", "")], "dot matches"),
    "tuple variant grows": ([(SHAPES, "Line(u32)", "Line(u32, u32)")], "line"),
    "struct variant grows": ([(SHAPES, "w: u32", "w: u32, h: u32")], "rect"),
    "trait gains a method that is inherent": ([(LIB, "fn paint", "fn wipe(&self);\nfn paint")], "foreign impl"),
    "trait gains a default method": ([(LIB, "fn paint", "fn dry(&self) {}\nfn paint")], ""),
    "trait method changes": ([(LIB, ", layer: u8", "")], "foreign-paint paint"),
    "trait method removed": ([(LIB, "fn paint(&self, layer: u8);", "")], "foreign-paint paint"),
    "re-export removed": ([(LIB, "pub use shapes::Canvas;", "")], "outside"),
    "module file renamed": ([(DRAW, None), ("src/render.rs", PROJECT[DRAW])], "mod"),
    "module renamed under its users": (
        [(DRAW, None), ("src/render.rs", PROJECT[DRAW]), (LIB, "mod draw;", "mod render;")],
        "module",
    ),
    "variant renamed": ([(SHAPES, "Dot,", "Spot,")], "dot matches"),
    "module file becomes a folder": ([(DRAW, None), ("src/draw/mod.rs", PROJECT[DRAW])], ""),
    "function now comes from a macro": (
        [
            (
                SHAPES,
                "pub fn scale(by: u32) -> u32 { 0 }",
                "macro_rules! make { () => { pub fn scale(by: u32) -> u32 { 0 } } }\nmake!();",
            )
        ],
        "",
    ),
}


@pytest.mark.parametrize(("edits", "lines"), CASES.values(), ids=CASES)
def test_edit(edits, lines):
    assert broken(PROJECT, edits) == lines


@pytest.mark.parametrize(("last", "lines"), [("Off", "match"), ("_", ""), ("other", "")])
def test_match_on_variants_that_a_glob_imports(last, lines):
    code = f"use Lamp::*;\nenum Lamp {{ On, Off }}\nfn f(a: Lamp) {{ match a {{ On => 1, {last} => 0 }}; }} // @match"
    assert broken({"src/lib.rs": code}, [("src/lib.rs", "On, Off", "On, Off, Dim")]) == lines


def test_glob_inside_a_function():
    code = "enum Lamp { On }\nfn glow() {}\nfn f() { use Lamp::*;\nlet _ = On; // @on\nglow(); // @glow\n}"
    assert broken({"src/lib.rs": code}, [("src/lib.rs", "{ On }\nfn glow", "{ Lit }\nfn shine")]) == "glow on"


def test_associated_type_renamed():
    code = "trait Feed { type Row; }\nstruct A;\nimpl Feed for A { // @impl\ntype Row = u8; // @row\n}"
    assert broken({"src/lib.rs": code}, [("src/lib.rs", "type Row;", "type Item;")]) == "impl row"


def test_value_that_a_variant_carries():
    code = """
        struct A { size: u8 }
        struct B { size: u16 }
        enum Pair { Both(B, Box<A>) }
        fn f(pair: &Pair) {
            let Pair::Both(b, ref a) = pair;
            a.size; // @a
            b.size;
        }
    """
    assert broken({"src/lib.rs": code}, [("src/lib.rs", "size: u8", "length: u8")]) == "a"


def test_message_names_the_unhandled_variant():
    (finding,) = findings(PROJECT, CASES["variant added"][0])
    assert finding.message == "this match on `Shape` does not handle 'Arc'"


@pytest.mark.parametrize(("source", "lines"), [("{ workspace = true }", "call"), ('"1.0"', "")])
def test_other_crate_counts_only_where_it_is_built_from_the_tree(source, lines):
    project = {
        "Cargo.toml": '[workspace.dependencies]\nink-well = { path = "ink" }\n',
        "ink/Cargo.toml": '[package]\nname = "ink-well"\n',
        "ink/src/lib.rs": "pub fn dip() {}\n",
        "pen/Cargo.toml": f'[package]\nname = "pen"\n[dependencies]\nink-well = {source}\n',
        "pen/src/main.rs": "fn main() { ink_well::dip(); } // @call\n",
    }
    assert broken(project, [("ink/src/lib.rs", "dip", "fill")]) == lines
