import pytest

FILES = {
    "pyproject.toml": '[project]\nname = "relay"\ndescription = "With Kafka"\ndependencies = ["asyncpg", "boto3"]\n',
    "relay/store.py": "import sqlite3\nimport tigerbeetle\n# TODO: redis\n",
    "relay/chat.py": "def notify(slack_url): ...\n",
}


def test_technologies(documented):
    verdict = documented(
        FILES,
        """
        # relay

        Supports PostgreSQL, SQLite and Amazon S3. It runs on Linux, macOS and Windows, and supports Unicode.

        It supports Redis. ⚑

        Events are published to Apache Kafka. ⚑

        MongoDB is also supported. ⚑

        It supports TigerBeetle and SQLite as backends.

        It supports FoundationDB as a storage backend. ⚑

        It integrates with Zendesk. ⚑

        It supports SQLite and
        SurrealDB. ⚑

        It supports SQLite, but not MySQL. Unlike Celery, it needs no broker. Think of it as Redis for files.

        Support for RabbitMQ is planned. You can write your own adapter for Cassandra.

        It works with any S3-compatible store, such as MinIO or Ceph.

        A simple yet quick relay, it supports NATS with no set-up. ⚑

        Huey supports Valkey. It works with Django and Flask. MQTT is not supported.

        Relay supports InfluxDB. ⚑

        It has first-class support for Temporal. ⚑

        It includes a Dagster integration. ⚑

        Supported formats: Parquet, Avro. ⚑

        It supports Japanese. It scans projects built with Svelte.

        It exports Datadog metrics for every message. ⚑

        ## Features

        - Slack notifications
        - Discord notifications ⚑
        - **Prometheus metrics** for every queue ⚑
        - Caching via Memcached ⚑
        - Fast startup and Zero configuration
        - Simple API
        - [ ] GraphQL API

        ## Supported databases

        - SQLite
        - CockroachDB ⚑
        - MySQL (coming soon)

        ## Extensions

        - [relay-toml](https://example.com/toml): adds support for TOML.

        ## Alternatives

        Huey supports Redis.
        """,
    )
    assert not verdict.blocked


@pytest.mark.parametrize(
    ("text", "path", "content"),
    [
        ("It ships with a Dockerfile.", "deploy/Dockerfile", "FROM scratch"),
        ("A ready-made `Dockerfile` is included.", "Dockerfile", "FROM scratch"),
        ("Comes with a production-ready Helm chart.", "charts/relay/Chart.yaml", "name: relay"),
        ("The code is fully tested.", "tests/test_store.py", "def test_it(): ..."),
        ("It has 100% test coverage.", "relay/store_test.py", "def test_it(): ..."),
        ("## Features\n\n- Kubernetes manifests for each region", "deploy/app.yaml", "apiVersion: apps/v1"),
        ("The repository includes a GitHub Actions workflow.", ".github/workflows/a.yml", "on: push"),
        ("We provide Terraform modules.", "infra/main.tf", "terraform {}"),
        ("Includes an OpenAPI specification.", "relay/app.py", "import fastapi"),
    ],
)
def test_artifacts(documented, text, path, content):
    documented(FILES, f"# relay\n\n{text} ⚑\n")
    documented(FILES | {path: content}, f"# relay\n\n{text}\n")


def test_artifacts_that_are_not_claimed(documented):
    documented(
        FILES,
        """
        # relay

        It does not include a Helm chart. It generates a Dockerfile for you, and lints your Terraform modules.

        If your project has a Makefile, it is used. Pull requests should include unit tests.

        A Grafana dashboard will be added. Does it ship with a man page?

        It checks that a project has a changelog.

        ## Features

        - Lints Dockerfiles
        """,
    )


def test_an_empty_file_is_no_support(documented):
    documented(FILES | {"tests/__init__.py": ""}, "It includes a full test suite. ⚑\n")


def test_publish_makes_every_unsupported_claim_an_error(gate):
    verdict = gate(
        FILES | {"README.md": "It supports Redis.\n"}, {"a.txt": "a"}, contract="publish = true", only=["claim"]
    )
    assert verdict.severities("claim/no-trace") == ["error"]


@pytest.mark.parametrize(
    "text",
    [
        "Orders are queued through RabbitMQ. ⚑",
        "Native Prometheus metrics show each step. ⚑",
        "Posts each result to Mattermost. ⚑",
        "Releases are sent to PyPI, and prices are stored in Euros.",
        "## Features\n\n- No Kafka to run\n- An alternative to Celery\n- Nightly backups to S3 ⚑",
        "Most schedulers are built on Kafka. The prototype was backed by MongoDB.",
        "## Next release\n\n- Supports Kafka",
        "## Features\n\n- GraphQL API ⚑\n- Django style lookups\n- Updates over MQTT ⚑",
        "| Backend | Ready |\n|-|-|\n| MongoDB | yes | ⚑\n| Cassandra | no |",
        "## Built with\n\n- Kafka ⚑",
        "## What it does not do\n\n- Supports Kafka\n- Ships a Helm chart",
        "Each push is verified by GitHub Actions. ⚑",
    ],
)
def test_ways_to_offer_a_thing(documented, text):
    documented({"a.py": ""}, "# Kiln\n\n" + text)
