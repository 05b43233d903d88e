from gdanim.landscapes.landscape import Landscape as Landscape  # shim
