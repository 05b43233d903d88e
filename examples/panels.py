"""A still of each panel, for the docs."""

import gdanim

line = gdanim.fit(data="line", scale="none", init="zeros", lr=0.7, steps=30)
curve = gdanim.fit("LSTAT", "MEDV", data="boston", degree=3, batch_size=16, validation=0.25, epochs=6)
several = gdanim.fit(["RM", "LSTAT", "PTRATIO", "DIS"], "MEDV", data="boston", steps=40)
ravine = gdanim.race(landscape="ravine", optimizer=["gd", "momentum", "adam"], lr=0.3, steps=40)

STILLS = {
    "fit": (line, "fit", {"residuals": True, "at": 6}),
    "fit-polynomial": (curve, "fit", {"at": 100}),
    "fit-sigmoid": (gdanim.fit("body_mass_g", "sex", data="penguins"), "fit", {}),
    "fit-boundary": (gdanim.fit(["bill_depth_mm", "body_mass_g"], "sex", data="penguins"), "fit", {}),
    "fit-several": (several, "fit", {}),
    "fit-tangent": (gdanim.landscape("x^4 - 3*x^2 + x", 2, lr=0.01, steps=20), "fit", {"at": 3}),
    "cost": (curve, "cost", {}),
    "contour": (line, "contour", {"at": 8}),
    "surface": (ravine, "surface", {"at": 14}),
    "params": (several, "params", {}),
    "network": (gdanim.fit(data="xor", hidden="4,3"), "network", {}),
    "update": (line, "update", {"at": 1}),
}
for name, (runs, panel, options) in STILLS.items():
    gdanim.animate(runs, panels=panel, title="", size="640x480").save(f"panel-{name}.png", **options)
