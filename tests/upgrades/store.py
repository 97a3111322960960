"""Run at a release: keeps a filled database, or the API's schema, for later versions to be tested against."""

import argparse
import os
import sys

import django

from tests.upgrades import files


def main():
    parser = argparse.ArgumentParser("python -m tests.upgrades.store", description=__doc__)
    commands = parser.add_subparsers(dest="what", required=True)
    commands.add_parser("database").add_argument("name", help="such as the release's number")
    commands.add_parser("schema").add_argument(
        "--breaking", action="store_true", help="accept breaking changes"
    )
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a temporary data folder
    os.environ.pop("TORIKUMI_TEST_DATABASE_URL", None)
    os.environ["TORIKUMI_SECRET_KEY"] = "made-up-for-the-stored-databases-and-used-by-no-installation"
    django.setup()
    stored = _store_database(options.name) if options.what == "database" else _store_schema(options.breaking)
    print(f"Stored {stored}")


def _store_database(name):
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    from apps.installation.backups.archive import write_backup
    from tests.upgrades.answers import answers_of, assert_answers
    from tests.upgrades.filling import empty_tables, fill

    if (backup := files.STORED / f"database-{name}.zip").exists():
        sys.exit(f"{backup} exists. A stored database is never replaced.")
    setup_test_environment()
    call_command("migrate", verbosity=0)
    answers = answers_of(*fill())
    assert_answers(answers)
    if empty := empty_tables():
        sys.exit(f"First give these tables rows, in tests/upgrades/filling.py: {', '.join(empty)}")
    files.write(files.answers_beside(backup), answers)
    write_backup(backup)
    return backup


def _store_schema(accepts_breaking):
    from tests.upgrades.schemas import breaking_changes, present_schema

    schema = present_schema()
    if (
        files.SCHEMA.exists()
        and not accepts_breaking
        and (found := breaking_changes(files.read(files.SCHEMA), schema))
    ):
        sys.exit("\n".join(["These would break clients. Mend them, or add --breaking:", *found]))
    files.write(files.SCHEMA, schema)
    return files.SCHEMA


if __name__ == "__main__":
    main()
