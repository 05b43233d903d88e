"""Beats that are written from a run's own numbers.

`course`, `methods`, `causes`, `results` and `contest` find facts, and hold no words. `opening`, `one_run`,
`worth` and `several_runs` turn those into lines about what is in `sight`, and `lines` fits them into a
clip's length.
"""

import numpy as np

from gdanim.beats import Beat
from gdanim.descent.race import is_swarm
from gdanim.story.cast import Cast
from gdanim.story.explaining.lines import as_beats
from gdanim.story.explaining.one_run import story_of_run
from gdanim.story.explaining.opening import opening_of
from gdanim.story.explaining.several_runs import story_of_race, story_of_swarm
from gdanim.story.explaining.sight import Sight


def explanation_of(cast: Cast) -> list[Beat]:
    sight = Sight(cast)
    story = story_of_run if len(cast.runs) == 1 else story_of_swarm if is_swarm(cast.runs) else story_of_race
    with np.errstate(all="ignore"):  # a run that diverges holds huge numbers
        return as_beats([*opening_of(sight), *story(sight)], cast.words)
