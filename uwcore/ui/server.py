"""What the server does once, as it starts."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

NAVIGATION = Path(__file__).with_name("navigation.py")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Visitors already run side by side; a pool of threads under each of them would only fight for the cores.
    os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)
    yield
