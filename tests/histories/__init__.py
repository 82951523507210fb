import pytest

pytest.register_assert_rewrite("tests.histories.support")
