from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("pairings", "0007_keep_what_was_played")]

    operations = [migrations.RemoveField(model_name="forfeit", name="replaced")]
