"""Any format that imageio can write: here, an animated WebP."""

import imageio.v3 as imageio

import gdanim

animation = gdanim.animate(gdanim.fit(data="penguins"), size=(800, 450), duration=3)
milliseconds = round(1000 / animation.settings.fps)
imageio.imwrite("penguins.webp", list(animation.frames()), duration=milliseconds, loop=0)
