"""Fitting a model to recordings of named conditions, and assessing new recordings with it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from uwcore.assessment.clips import MAX_TOP_HZ, STRETCH_CLIPS, Clips, cut, evenly, find_sound, usable_top_hz
from uwcore.assessment.holdout import Accuracy, Limits, Split, folds, set_limits
from uwcore.assessment.learner import Check, Comparison, Hearing, Learner, Training
from uwcore.assessment.methods import DEFAULT, METHODS
from uwcore.assessment.verdict import ENOUGH_RECORDINGS, Finding, Verdict
from uwcore.checks import positive
from uwcore.errors import InputError
from uwcore.progress import Progress, no_progress, part
from uwcore.recording import Recording

FALSE_ALARM = 0.05
LEVEL = Check("Level", 0.7, 0.6)
MAX_CONDITIONS = 100
MAX_CLIPS = 2_400
MAX_CONDITION_CLIPS = 300
_HELD_STRETCHES = 8  # per fold and condition


def fit(
    conditions: Mapping[str, Recording | Iterable[Recording]],
    *,
    method: str = DEFAULT,
    normal: str | None = None,
    progress: Progress = no_progress,
) -> "Model":
    """Learn what each named condition sounds like. One condition, normal recordings alone, is enough.

    Findings are stated against `normal`: by default the condition called "normal" if there is one, and
    otherwise whichever a recording is closest to. Of a condition with over 10 minutes of sound, 10 minutes
    are used, evenly spread. Give several recordings where you can: one cannot show how passes differ.
    """
    learner = METHODS[method].function
    if not isinstance(conditions, Mapping) or not 1 <= len(conditions) <= MAX_CONDITIONS:
        raise InputError(f'Give 1 to {MAX_CONDITIONS} conditions by name, as in {{"normal": [recording]}}.')
    allowance = min(MAX_CONDITION_CLIPS, MAX_CLIPS // len(conditions))
    sounds = []
    for name, given in conditions.items():
        if not (isinstance(name, str) and name.strip()):
            raise InputError("Each condition needs a name, as text.")
        found = [find_sound(each) for each in (given if isinstance(given, Iterable) else [given])]
        if not found:
            raise InputError(f"The condition “{name}” has no recordings.")
        found = evenly(found, allowance)
        share = allowance / sum(len(sound.rows) for sound in found)
        sounds.append([sound.thinned(share) for sound in found])
    everything = [sound for condition in sounds for sound in condition]
    top_hz = min(map(usable_top_hz, everything))
    steps = (part(progress, index, len(everything)) for index in range(len(everything)))
    training = [[cut(s, learner.describe, top_hz, next(steps)) for s in condition] for condition in sounds]
    return Model(method, dict(zip(conditions, training, strict=True)), normal)


def fit_all(
    conditions: Mapping[str, Sequence[Recording]],
    *,
    normal: str | None = None,
    progress: Progress = no_progress,
) -> dict[str, "Model"]:
    """One model for each method, the default first."""
    names = [DEFAULT, *(name for name in reversed(METHODS.labels) if name != DEFAULT)]
    return {
        name: fit(conditions, method=name, normal=normal, progress=part(progress, index, len(names)))
        for index, name in enumerate(names)
    }


class Model:
    """The training clips' features, and a method fitted to them.

    Keeping the features lets the model be fitted again over a narrower band, when a recording of a lower
    rate comes to be assessed.
    """

    def __init__(self, method: str, clips: Mapping[str, Sequence[Clips]], normal: str | None = None) -> None:
        if normal is not None and normal not in clips:
            raise InputError(f"There is no condition “{normal}”. Choose one of: {', '.join(clips)}.")
        self.method = method
        self.clips = clips
        self.conditions = tuple(clips)
        self.normal = normal or next((name for name in clips if name.strip().lower() == "normal"), None)
        self.top_hz = min(each.top_hz for condition in clips.values() for each in condition)
        self._fits: dict[float, _Fit] = {}
        self._fit(self.top_hz)

    def learner(self, top_hz: float = MAX_TOP_HZ) -> Learner:
        """The fitted method, over the band of the training recordings that lies below `top_hz`."""
        return self._fit(min(top_hz, self.top_hz)).learner

    def assess(
        self,
        recording: Recording,
        *,
        false_alarm: float = FALSE_ALARM,
        same_setup: bool = False,
        start_s: float = 0.0,
        progress: Progress = no_progress,
    ) -> Verdict:
        """Say which condition a recording is closest to, whether it is familiar, and what changed.

        `false_alarm` is the share of unchanged recordings that may be called unfamiliar. The level is
        reported but not judged, unless `same_setup` says that range, hydrophone and gain were as in training.
        Times count from `start_s`.
        """
        if not 1e-4 <= positive(false_alarm, "false-alarm rate") <= 0.3:
            raise InputError("The false-alarm rate is a share from 0.0001 to 0.3, such as 0.05.")
        sound = find_sound(recording, start_s)
        top_hz = min(self.top_hz, usable_top_hz(sound))
        fitted = self._fit(top_hz)
        learner = fitted.learner
        clips = cut(sound, learner.describe, top_hz, part(progress, 0, 2))
        stretches = clips.stretches()
        # Every check of every stretch is a chance of a false alarm, so they share the rate out.
        probability = false_alarm / (len(stretches) * (len(learner.checks) + same_setup))
        hearings = [_hear(learner, stretch, same_setup) for stretch in stretches]
        scores = np.vstack([hearing.scores for hearing in hearings])
        closest = _winner(scores)
        normal = self.conditions.index(self.normal) if self.normal else closest

        def judge(index: int, condition: int) -> tuple[Comparison, dict[str, float]]:
            progress((1 + index / len(stretches)) / 2)
            comparison = hearings[index].compare(condition)
            level = _level(learner, stretches[index], condition) if same_setup else {}
            limits = fitted.limits(condition, min(len(clips), STRETCH_CLIPS))
            return comparison, limits.novelty({**comparison.values, **level}, probability)

        against_normal, against_own = [], []
        for index, hearing in enumerate(hearings):
            against_normal.append(judge(index, normal))
            own = _winner(hearing.scores)
            against_own.append((against_normal[-1] if own == normal else judge(index, own))[1])
        comparisons, departures = zip(*against_normal, strict=True)
        evidence = learner.explain(normal, comparisons, departures)
        findings = evidence.findings if evidence else ()
        change_db = float(learner.level_db(clips).mean() - learner.usual_level_db[normal])
        if same_setup and max(each["level"] for each in departures) > 1:
            findings += (_level_finding(change_db, clips),)
        checks = {**learner.checks, "level": LEVEL}
        stretch_novelty = np.array([max(each.values()) for each in against_own])
        return Verdict(
            name=recording.name,
            closest=self.conditions[closest],
            learnt_from=len(learner.training[closest]),
            novelty=float(stretch_novelty.max()),
            checks={checks[key].label: max(each[key] for each in against_own) for key in against_own[0]},
            normal=self.conditions[normal],
            level_change_db=change_db,
            findings=findings,
            evidence=evidence,
            clip_times_s=clips.start_s + clips.clip_s / 2,
            clip_scores=dict(zip(self.conditions, scores.T, strict=True)),
            stretch_spans_s=np.array([stretch.span_s for stretch in stretches]),
            stretch_novelty=stretch_novelty,
            top_hz=top_hz,
            notes=self._notes(recording, sound.channel, top_hz, self.conditions[closest]),
        )

    def accuracy(self, *, same_setup: bool = False, shuffled: bool = False) -> Accuracy:
        """Label each training clip with a model fitted without its recording (four-fold cross-validation).

        A condition's only recording is split by time. `shuffled` splits by clip, to show how that flatters.
        """
        fitted, count = self._fit(self.top_hz), len(self.conditions)
        confusion, units = np.zeros((count, count), int), 0
        for learner, held in fitted.refits(shuffled):
            for true, recordings in enumerate(held):
                units += len(recordings)
                for clips in recordings:
                    decided = _hear(learner, clips, same_setup).scores.argmax(axis=1)
                    confusion[true] += np.bincount(decided, minlength=count)
        if count < 2 or not confusion.any(axis=1).all():
            raise InputError("Accuracy needs two or more conditions, with at least 3 s of sound in each.")
        split: Split = "recording" if min(map(len, self.clips.values())) > 1 else "time"
        return Accuracy(self.conditions, confusion, units, "shuffled" if shuffled else split)

    def _fit(self, top_hz: float) -> "_Fit":
        if top_hz not in self._fits:
            self._fits[top_hz] = _Fit(METHODS[self.method].function(list(self.clips.values()), top_hz))
        return self._fits[top_hz]

    def _notes(self, recording: Recording, channel: int, top_hz: float, closest: str) -> tuple[str, ...]:
        notes = []
        if recording.channels > 1:
            notes.append(f"Channel {channel + 1} of {recording.channels} was assessed.")
        if top_hz < self.top_hz:
            notes.append(f"Only the band below {top_hz:,.0f} Hz was compared: the recording holds no more.")
        if (count := len(self.clips[closest])) < ENOUGH_RECORDINGS:
            known = "one recording" if count == 1 else f"{count} recordings"
            notes.append(
                f"“{closest}” was learnt from {known}, which cannot show how passes differ. Expect "
                "more false alarms than the stated rate until you add others."
            )
        return tuple(notes)


class _Fit:
    """A learner over one band, with the refits and limits that go with it, each made when first needed."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self._refits: dict[bool, list[tuple[Learner, Training]]] = {}
        self._limits: dict[tuple[int, int], Limits] = {}

    def refits(self, shuffled: bool = False) -> list[tuple[Learner, Training]]:
        if shuffled not in self._refits:
            method, top_hz = type(self.learner), self.learner.top_hz
            split = folds(self.learner.training, shuffled=shuffled)
            self._refits[shuffled] = [(method(fold.kept, top_hz), fold.held) for fold in split]
        return self._refits[shuffled]

    def limits(self, condition: int, length: int) -> Limits:
        """The limits for stretches of `length` clips: shorter ones vary more."""
        if (condition, length) not in self._limits:
            values = []
            for learner, held in self.refits():
                stretches = [each for clips in held[condition] for each in clips.stretches(length)]
                for stretch in evenly(stretches, _HELD_STRETCHES):
                    comparison = learner.hear(stretch).compare(condition)
                    values.append({**comparison.values, **_level(learner, stretch, condition)})
            checks, recordings = (
                {**self.learner.checks, "level": LEVEL},
                len(self.learner.training[condition]),
            )
            self._limits[condition, length] = set_limits(checks, values, recordings)
        return self._limits[condition, length]


def _hear(learner: Learner, clips: Clips, same_setup: bool) -> Hearing:
    hearing = learner.hear(clips)
    return replace(hearing, scores=hearing.scores + learner.level_scores(clips)) if same_setup else hearing


def _winner(scores: np.ndarray) -> int:
    """The condition that trails the best by the least over the clips. Roots stop one wild clip deciding."""
    return int(np.sqrt(scores.max(axis=1, keepdims=True) - scores).sum(axis=0).argmin())


def _level(learner: Learner, stretch: Clips, condition: int) -> dict[str, float]:
    return {"level": abs(float(learner.level_db(stretch).mean() - learner.usual_level_db[condition]))}


def _level_finding(change_db: float, clips: Clips) -> Finding:
    text = f"the overall level {'up' if change_db > 0 else 'down'} by {abs(change_db):.1f} dB on average"
    advice = "Confirm that range and gain were unchanged, then check the load on the machinery."
    return Finding("level", text, advice, change_db, (clips.span_s,))
