import html
from functools import partial
from html.parser import HTMLParser

from . import outline_reader, soup_with

STR_ONLY = {"decode", "escape", "htmlparser"}

decode = html.unescape
escape = partial(html.escape, quote=False)
htmlparser = outline_reader(HTMLParser).read
soup = partial(soup_with, "html.parser")
