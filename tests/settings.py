"""The product's settings, kept away from the user's own data, database and broker."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="torikumi-test-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
for _name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TORIKUMI_URL", "TORIKUMI_SIGNUP", "TORIKUMI_HOSTS"):
    os.environ.pop(_name, None)
os.environ["TORIKUMI_DATA_DIR"] = _data_dir
os.environ["DATABASE_URL"] = os.environ.get("TORIKUMI_TEST_DATABASE_URL", "")

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

del os.environ["DATABASE_URL"]  # commands that the tests start get a laptop's defaults

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # a file, as in the product
    DATABASES["default"]["OPTIONS"]["init_command"] += " PRAGMA synchronous=OFF;"  # no test cuts the power

DATABASES["default"]["CONN_MAX_AGE"] = 0  # or the live lane's threads would hold the test database open
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SIGNUP_OPEN = False
WHITENOISE_AUTOREFRESH = True  # otherwise every test client scans the static files
