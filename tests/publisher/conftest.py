import pytest

from tests.publisher.office import Office


@pytest.fixture
def office(transactional_db):
    return Office.open()
