import os

import pytest
from dds_peers import Network


@pytest.fixture
def network():
    with Network(os.environ["DEPTHSCOPE"]) as own:
        if not own.is_up:
            pytest.skip("a network namespace cannot be made here")
        yield own
