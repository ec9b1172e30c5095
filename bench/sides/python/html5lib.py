from functools import partial

from . import soup_with

soup = partial(soup_with, "html5lib")
