from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def keep_open_lists_open(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    versions = apps.get_model("decklists", "ListVersion").objects.using(schema_editor.connection.alias)
    versions.filter(event__regulation__deck_lists_open=True).update(is_open=True)


class Migration(migrations.Migration):
    dependencies = [
        ("decklists", "0002_fixed_at_round_1"),
        ("events", "0004_judging_and_deck_lists"),
    ]

    operations = [
        migrations.AddField(
            model_name="listversion",
            name="is_open",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(keep_open_lists_open, migrations.RunPython.noop),
    ]
