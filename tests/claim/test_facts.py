import pytest

PYTHON = {
    "pyproject.toml": '[project]\nname = "kiln"\nversion = "1.4.0"\nrequires-python = ">=3.10,<4"\nlicense = "MIT"\n'
}
NODE = {"package.json": '{"name": "kiln", "engines": {"node": "^20.9 || >=22"}, "license": "(MIT OR Apache-2.0)"}'}
RUST = {"Cargo.toml": '[package]\nname = "kiln"\nrust-version = "1.80"\n'}
CRATE = '[package]\nname = "kiln"\nversion = "0.3.2"\n'
GO = {"go.mod": "module example.com/kiln\n\ngo 1.22.3\n"}
GPL = {"COPYING": "GNU GENERAL PUBLIC LICENSE\n  Version 3\n\nSee the GNU Lesser General Public License too.\n"}


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (PYTHON, "Needs Python 3.10 or later."),
        (PYTHON, "Needs Python 3.9 or later. ⚑"),
        (PYTHON, "Requires Python 3."),
        (PYTHON, "| Python | 3.9+ | ⚑\n|-|-|\n| System | any |"),
        (PYTHON, "- kiln 0.9 works with Python 3.7 or above."),
        (PYTHON, "Requires Django 4.2 and Python 3.8. ⚑"),
        (PYTHON, "macOS (Python 3.8 and later):"),
        (PYTHON, "Support for Python 3.8 ended last year."),
        (PYTHON, "v2.0.0 is the current release. ⚑"),
        (PYTHON, "v1.4.0 is the current release."),
        (PYTHON, "The latest release is 1.4."),
        (PYTHON, "The latest release is 1.5. ⚑"),
        (PYTHON, "3.1.0 is the latest version of the protocol."),
        (NODE, "- Node.js (version 18 or later) ⚑"),
        ({"pom.xml": "<maven.compiler.release>17</maven.compiler.release>"}, "Needs Java 11. ⚑"),
        ({"build.gradle": "sourceCompatibility = JavaVersion.VERSION_1_8"}, "Needs Java 1.8."),
        ({"composer.json": '{"require": {"php": "^8.2"}}'}, "Needs PHP 8.0. ⚑"),
        ({"kiln.gemspec": "s.required_ruby_version = '>= 3.1'"}, "Needs Ruby 3.0. ⚑"),
        (
            {"Cargo.toml": CRATE},
            '```toml\n[dependencies]\nkiln = "0.4" ⚑\nlog = "9.1"\n```',
        ),
        ({"Cargo.toml": CRATE}, '```toml\n[dependencies]\nkiln = { version = "0.3" }\n```'),
        (GPL, "Distributed under the GPLv2. ⚑"),
        (GPL, "Distributed under the GPLv3."),
        (GPL, "Distributed under the GPL, version 2 or later."),
        ({"package.json": '{"name": "kiln", "license": "BSD-3-Clause"}'}, "License: BSD 2-Clause ⚑"),
        ({"package.json": '{"name": "kiln", "license": "UNLICENSED"}'}, "It is open source under the MIT license. ⚑"),
        (PYTHON, "## Prerequisites\n\n- Python >= 3.8 ⚑\n- git"),
        (PYTHON, "Supports Python 3.8, 3.9 and 3.10. ⚑"),
        (PYTHON, "Works on **Python 3.7+**. ⚑"),
        (PYTHON, "Python 3.8 is no longer supported."),
        (PYTHON, "For Python 3.8 support, use kiln 0.9."),
        (PYTHON, "It can analyse code written for Python 2.7."),
        (PYTHON, "![](https://img.shields.io/badge/python-3.8%2B-blue) ⚑"),
        (PYTHON, "![](https://img.shields.io/badge/python-3.10%20%7C%203.11-blue)"),
        (NODE, "Requires Node.js 20 or newer."),
        (NODE, "You need Node.js v18 or higher. ⚑"),
        (RUST, "The minimum supported Rust version is 1.70. ⚑"),
        (RUST, "MSRV: 1.80"),
        (GO, "Requires Go 1.22+."),
        (GO, "Requires Go 1.19+. ⚑"),
        (PYTHON, "The latest release is v1.4.0."),
        (PYTHON, "**Version:** 2.0.0 ⚑"),
        (PYTHON, "![](https://img.shields.io/badge/version-1.3.0-green) ⚑"),
        (PYTHON, "```sh\npip install kiln==1.2.0 other==9.0.0\npip install kiln==2.0.0 ⚑\n```"),
        ({"setup.py": "setup(name='kiln')", "kiln.py": '__version__ = "0.3.0"'}, "Current version: 0.4.0 ⚑"),
        (PYTHON, "Retries were added in version 1.1.0."),
        (PYTHON, "## Licence\n\nMIT"),
        (PYTHON, "## License\n\nApache 2.0 ⚑"),
        (PYTHON, "kiln is licensed under the BSD 3-Clause licence. ⚑"),
        (PYTHON, "![](https://img.shields.io/badge/License-GPLv3-blue.svg) ⚑"),
        (PYTHON, "## License\n\nMIT. The bundled parser is licensed under the BSD licence."),
        (PYTHON, "It wraps libfoo, which is licensed under the LGPL."),
        (PYTHON, "It runs on BSD, and was written at MIT."),
        (NODE, "## License\n\nLicensed under either Apache-2.0 or MIT, at your option."),
        (GPL, "## License\n\nGPL-3.0"),
        (GPL, "## License\n\nLGPL-3.0 ⚑"),
        (PYTHON | GPL, "## License\n\nMIT ⚑"),
    ],
)
def test_facts(documented, files, text):
    documented(files, f"# kiln\n\n{text}\n")
