"""Writing what a page asked to download, into a folder that the server chose."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from gdanim.descent.loop import Progress
from gdanim.errors import InputError
from gdanim.jobs import running
from gdanim.studio.messages import Message
from gdanim.studio.state import work_for
from gdanim.studio.uploads import File


def exported(request: Message, scratch: Path, progress: Progress) -> Message:
    """The clip, or else the table that its command names. Several files are zipped."""
    folder, file = Path(request["into"]), File(*request["file"]) if request["file"] else None
    work = work_for(request["state"], file, scratch)
    if request.get("only_data"):
        if file is None and work.rows is None:
            raise InputError("This clip needs no file.")
        return {"kind": "exported", "name": Path(shutil.copy(str(work.job.data), folder)).name, "notes": []}
    (output,) = work.job.output
    written = folder / "written"
    written.mkdir()
    outcome = running.render(replace(work.job, output=(os.path.join(written, output),)), progress=progress)
    first, *others = written.iterdir()
    if others or first.is_dir():
        path = Path(shutil.make_archive(os.fspath(folder / Path(output).stem), "zip", written))
    else:
        path = first.rename(folder / first.name)
    notes = [note.replace(os.path.join(written, ""), "") for note in outcome.notes]
    return {"kind": "exported", "name": path.name, "notes": notes}
