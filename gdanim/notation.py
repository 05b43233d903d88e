from gdanim.words.numbers import *  # noqa: F403  # shim
