"""One small project a language, each with a function `fee` and its tests."""

PYTHON = {
    "bank/__init__.py": "",
    "bank/fees.py": """
        def fee(amount, rate):
            if amount < 0:
                raise ValueError("negative amount")
            charged = amount * rate // 100
            return max(charged, 5)


        def label(account):
            return account.strip().upper()
        """,
    "tests/test_fees.py": """
        import pytest

        from bank.fees import fee, label


        def test_share():
            result = fee(900, 3)
            assert result == 27
            assert fee(400, 10) == 40


        def test_minimum():
            assert fee(30, 4) == 5


        def test_negative():
            with pytest.raises(ValueError, match="negative"):
                fee(-7, 3)


        @pytest.mark.parametrize(("raw", "shown"), [(" gb29 nwbk ", "GB29 NWBK"), ("de89", "DE89"), ("fr", "FR")])
        def test_label(raw, shown):
            assert label(raw) == shown
        """,
    "tests/test_classic.py": """
        import unittest

        from bank.fees import fee, label


        class FeeTest(unittest.TestCase):
            def test_large(self):
                self.assertEqual(fee(80000, 6), 4800)
                self.assertAlmostEqual(fee(999, 7) / 3, 23.0, places=6)
                self.assertLess(fee(50, 9), 6)

            def test_text(self):
                self.assertEqual(label("nl91"), "NL91")
        """,
}

SCRIPT = {
    "src/fees.ts": """
        export function fee(amount: number, rate: number): number {
          const charged = Math.floor((amount * rate) / 100);
          return Math.max(charged, 5);
        }
        """,
    "src/fees.test.ts": """
        import { fee } from "./fees";

        describe("fee", () => {
          it("takes a share", () => {
            expect(fee(900, 3)).toBe(27);
            expect(fee(400, 10)).toEqual(40);
          });

          it("has a minimum", async () => {
            expect(fee(30, 4)).toBe(5);
          });

          it.each([[700, 14], [800, 16]])("of %i", (amount, due) => {
            expect(fee(amount, 2)).toBe(due);
          });
        });
        """,
}

GO = {
    "fees/fees.go": """
        package fees

        func Fee(amount, rate int) int {
        \tcharged := amount * rate / 100
        \treturn max(charged, 5)
        }
        """,
    "fees/fees_test.go": """
        package fees

        import "testing"

        func TestShare(t *testing.T) {
        \tif got := Fee(900, 3); got != 27 {
        \t\tt.Errorf("got %d", got)
        \t}
        \trequire.Equal(t, 40, Fee(400, 10))
        }

        func TestTable(t *testing.T) {
        \tcases := []struct{ amount, want int }{
        \t\t{700, 14},
        \t\t{30, 5},
        \t}
        \tfor _, c := range cases {
        \t\tif Fee(c.amount, 2) != c.want {
        \t\t\tt.Fatal("wrong fee")
        \t\t}
        \t}
        }
        """,
}

RUST = {
    "src/lib.rs": """
        pub fn fee(amount: u32, rate: u32) -> u32 {
            let charged = amount * rate / 100;
            charged.max(5)
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            #[test]
            fn share() {
                assert_eq!(fee(900, 3), 27);
                assert!(fee(400, 10) == 40, "a tenth");
            }

            #[test]
            fn minimum() {
                assert_eq!(fee(30, 4), 5);
            }
        }
        """,
}

JAVA = {
    "src/main/java/bank/Fees.java": """
        package bank;

        public class Fees {
            public static int fee(int amount, int rate) {
                int charged = amount * rate / 100;
                return Math.max(charged, 5);
            }
        }
        """,
    "src/test/java/bank/FeesTest.java": """
        package bank;

        class FeesTest {
            @Test
            void share() {
                assertEquals(27, Fees.fee(900, 3));
                assertThat(Fees.fee(400, 10)).isEqualTo(40);
            }

            @Test
            void minimum() {
                assertEquals(5, Fees.fee(30, 4));
            }
        }
        """,
}

ALL = PYTHON | SCRIPT | GO | RUST | JAVA
PY, CLASSIC, TS, GO_TEST = "tests/test_fees.py", "tests/test_classic.py", "src/fees.test.ts", "fees/fees_test.go"
RS, JAVA_TEST = "src/lib.rs", "src/test/java/bank/FeesTest.java"
PY_SOURCE, TS_SOURCE, GO_SOURCE, JAVA_SOURCE = "bank/fees.py", "src/fees.ts", "fees/fees.go", next(iter(JAVA))


def project_of(path):
    return next(project for project in (PYTHON, SCRIPT, GO, RUST, JAVA) if path in project)
