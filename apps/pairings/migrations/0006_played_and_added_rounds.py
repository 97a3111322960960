import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pairings", "0005_sides_and_ways_to_win"),
    ]

    operations = [
        migrations.AddField(
            model_name="forfeit",
            name="after",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="pairings.match"
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="played",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="stage",
            name="extended_to",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
    ]
