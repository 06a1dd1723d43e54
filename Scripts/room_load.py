"""Puts a room under the load of simulated learners, on loopback. Scripts/bench prints what this measures."""
import contextlib
import http.client
import itertools
import json
import math
import random
import re
import signal
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

LESSONS: Path = Path(__file__).resolve().parent.parent / "Lessons"
PAUSE_SECONDS: float = 20
LONE_ROUNDS: int = 9
# Longer than the server lets a run take, so that the benchmark ends even if the server does not answer.
PATIENCE_SECONDS: float = 240


class Task(NamedTuple):
    step: str
    # The text to hand in, or None for the step's own.
    answer: str | None
    # The area of the page in which the first row comes, and what that row's markup holds.
    first_row: tuple[str, str]
    right_result: str
    # The line that each edit adds, with a place for a number that no other edit has.
    edit: str = "// edit {}"


RUN: Task = Task("state-tracking/four-notifications", None, ("rows run", "<tr class="), "outcome completed")
GRADE: Task = Task(
    "forgotten-finish/every-path",
    (LESSONS / "04-forgotten-finish/exercises/every-path/solution.swift").read_text(),
    ("results", "pass"),
    "Passed.",
)
# This has the scenarios compiled again. About a third of the course's solutions change a declaration.
GRADE_DECLARING: Task = GRADE._replace(edit="func edit{}() {{}}")
TURNS: tuple[Task, ...] = (RUN, GRADE, RUN, GRADE, RUN, GRADE_DECLARING)


class Attempt(NamedTuple):
    task: Task
    seconds_to_first_row: float
    seconds_to_end: float
    is_right: bool


class Load(NamedTuple):
    lone: list[Attempt]
    steady: list[Attempt]
    all_at_once: list[Attempt]
    peak_megabytes: float


class Page:
    """Asks of the server what a page asks, and like a page it is always waiting for changes."""

    def __init__(self, url: str, secret: str) -> None:
        self.host: str = urlsplit(url).netloc
        self.headers: dict[str, str] = {"Origin": f"http://{self.host}", "Authorization": f"Bearer {secret}"}
        self.connection = http.client.HTTPConnection(self.host, timeout=PATIENCE_SECONDS)
        self.news = threading.Condition()
        # Each patch since the last line: when it came, its area and its markup.
        self.patches: list[tuple[float, str, str]] = []
        threading.Thread(target=self.follow, daemon=True).start()
        self.wait_until_ready()

    def ask(self, connection: http.client.HTTPConnection, path: str, body: object = None) -> Any:
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), self.headers)
        reply = connection.getresponse()
        if reply.status != 200:
            raise RuntimeError(f"{path} was refused: {reply.read().decode()}")
        return json.load(reply)

    def follow(self) -> None:
        connection = http.client.HTTPConnection(self.host, timeout=PATIENCE_SECONDS)
        changes: dict[str, Any] = {"id": "", "last": 0}
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                changes = self.ask(connection, f"/changes?id={changes['id']}&after={changes['last']}")
                with self.news:
                    self.patches += [(time.perf_counter(), patch["area"], patch["markup"]) for patch in changes["patches"]]
                    self.news.notify()

    def wait_for(self, area: str, words: str) -> float:
        """Gives the time at which the words came in that area."""

        def arrival() -> float | None:
            return next((moment for moment, name, markup in self.patches if name == area and words in markup), None)

        with self.news:
            if moment := self.news.wait_for(arrival, PATIENCE_SECONDS):
                return moment
        raise RuntimeError(f"A page was never shown {words}.")

    def wait_until_ready(self) -> None:
        self.wait_for("state", '"ready"')

    def forget(self) -> None:
        with self.news:
            self.patches = []

    def post(self, path: str, body: object) -> None:
        # The server may have closed it as idle.
        self.connection.close()
        self.ask(self.connection, path, body)

    def enter(self, line: str) -> None:
        self.forget()
        self.post("/line", line)
        self.wait_until_ready()


class Learner(Page):
    edits: Iterator[int] = itertools.count()

    def __init__(self, url: str, code: str, name: str) -> None:
        host = urlsplit(url).netloc
        with contextlib.closing(http.client.HTTPConnection(host, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("POST", "/join", f"code={code}&name={name}", {"Origin": f"http://{host}"})
            page = connection.getresponse().read().decode()
        super().__init__(url, page.split('data-secret="')[1].split('"')[0])

    def prepare(self, task: Task) -> None:
        """Edits the file, so that the run to come is not in the cache."""
        self.enter(f":open {task.step}")
        file = self.ask(self.connection, f"/file?step={task.step}")
        text = f"{task.answer or file['text']}{task.edit.format(next(self.edits))}\n"
        self.ask(self.connection, "/file", {"step": task.step, "text": text, "base": file["version"]})

    def run(self, task: Task) -> Attempt:
        start = time.perf_counter()
        self.enter(":run")
        end = time.perf_counter()
        areas, sign = task.first_row
        rows = (moment for moment, area, markup in self.patches if area in areas.split() and sign in markup)
        is_right = any(task.right_result in markup for _, _, markup in self.patches)
        return Attempt(task, next(rows, math.inf) - start, end - start, is_right)

    def attempt(self, task: Task) -> Attempt:
        self.prepare(task)
        return self.run(task)

    def keep_working(self, seed: int) -> list[Attempt]:
        """Runs and grades by turns, once in each pause, at a moment of chance."""
        chance = random.Random(seed)
        start = time.perf_counter()
        attempts: list[Attempt] = []
        for turn in range(len(TURNS)):
            time.sleep(max(start + (turn + chance.random()) * PAUSE_SECONDS - time.perf_counter(), 0))
            attempts.append(self.attempt(TURNS[(seed + turn) % len(TURNS)]))
        return attempts


def kilobytes(path: str, field: str) -> int:
    with contextlib.suppress(OSError):
        if found := re.search(rf"^{field}: +(\d+)", Path(path).read_text(), re.MULTILINE):
            return int(found[1])
    return 0


def family(process: str) -> list[str]:
    children: list[str] = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            children += listing.read_text().split()
    return [process] + [member for child in children for member in family(child)]


def peak_megabytes(server: int, disks_before: int, over: threading.Event) -> float:
    """Counts each process's share of its pages, and the growth of disks in memory, where sandboxes keep their files."""
    peak = 0
    while not over.wait(1):
        processes = sum(kilobytes(f"/proc/{process}/smaps_rollup", "Pss") for process in family(str(server)))
        peak = max(peak, processes + kilobytes("/proc/meminfo", "Shmem") - disks_before)
    return peak / 1024


@contextlib.contextmanager
def open_room(oplab: str, folder: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Gives the server's process id and its `listening` event, and stops it afterwards."""
    command = [oplab, "serve", "--room", str(folder), "--port", "0", "--json", "--lang", "en"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield server.pid, next(event for event in map(json.loads, server.stdout or []) if event["event"] == "listening")
        finally:
            server.send_signal(signal.SIGINT)


def measure_room(oplab: str, folder: Path, count: int) -> Load:
    over = threading.Event()
    with ThreadPoolExecutor(count + 1) as pool, open_room(oplab, folder) as (server, room):
        try:
            disks_before = kilobytes("/proc/meminfo", "Shmem")
            first = Learner(room["url"], room["code"], "0")
            tasks = (RUN, GRADE, GRADE_DECLARING)
            lone = [first.attempt(task) for _ in range(LONE_ROUNDS + 1) for task in tasks][len(tasks) :]
            learners = [first, *pool.map(lambda name: Learner(room["url"], room["code"], str(name)), range(1, count))]
            steady = list(itertools.chain.from_iterable(pool.map(Learner.keep_working, learners, range(count))))
            list(pool.map(lambda learner: learner.prepare(RUN), learners))
            # Counting pages takes the processors from the room, so it waits until the timed work is over.
            memory = pool.submit(peak_megabytes, server, disks_before, over)
            all_at_once = list(pool.map(lambda learner: learner.run(RUN), learners))
        finally:
            over.set()
    return Load(lone, steady, all_at_once, memory.result())


def waits(load: Load, task: Task, seconds: Callable[[Attempt], float]) -> tuple[float, float]:
    """The 95th percentile under load, and a lone learner's median."""
    lone, loaded = ([seconds(one) for one in attempts if one.task == task] for attempts in load[:2])
    return sorted(loaded)[math.ceil(len(loaded) * 0.95) - 1], statistics.median(lone)
