"""Figures and conclusions in plain words, the same in every format."""

from collections.abc import Sequence

from reviewgate.evals.score.arithmetic import Interval
from reviewgate.evals.score.estimates import Difference
from reviewgate.evals.score.pairs import LEAST_ATTEMPTS, LEAST_TASKS, Comparison, Evidence, Outcome
from reviewgate.model.text import plural


def percent(rate: float) -> str:
    """Never 0% or 100% unless it is."""
    return f"{min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate:.1%}".replace(".0%", "%")


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}" if difference else "0.0"


def span(interval: Interval) -> str:
    return f"{points(interval.low)} to {points(interval.high)}"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3g}"


def listed(items: Sequence[str], most: int = 4) -> str:
    words = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else list(items)
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def measured(difference: Difference) -> str:
    """Such as `+16.7 points on 12 paired tasks (95% interval -11.4 to +40.0; exact paired p = 0.5)`."""
    test = f"{'exact' if difference.exact else 'sampled'} paired p {_equals(difference.p)}"
    if p_value(difference.adjusted_p) != p_value(difference.p):
        test += f", corrected p {_equals(difference.adjusted_p)}"
    tasks = plural(difference.tasks, "paired task")
    return f"{points(difference.value)} points on {tasks} (95% interval {span(difference.interval)}; {test})"


def _equals(p: float) -> str:
    text = p_value(p)
    return text if text.startswith("<") else f"= {text}"


def shortfall(evidence: Evidence) -> str:
    """Why the evidence is too little."""
    if not evidence.tasks:
        return "They share no task."
    have = plural(evidence.tasks, "paired task")
    if not evidence.repeated:
        have += f" with at most {plural(evidence.most_attempts, 'attempt')}"
    elif evidence.repeated < evidence.tasks:
        have += f", {evidence.repeated:,} of them with that many attempts"
    return f"A conclusion needs {LEAST_TASKS} paired tasks with {LEAST_ATTEMPTS} attempts each; this has {have}."


def headline(comparison: Comparison) -> str:
    arm, baseline = comparison.arm.name, comparison.baseline.name
    match comparison.outcome:
        case Outcome.BETTER | Outcome.WORSE if comparison.suspect:
            return f"Suspect instrument: {arm} scored {comparison.outcome} than {baseline}, but read the runs first."
        case Outcome.BETTER | Outcome.WORSE:
            return f"{arm} is {comparison.outcome} than {baseline}."
        case Outcome.SAME:
            words = f"No measurable difference between {arm} and {baseline}"
        case _:
            words = f"Too little evidence to compare {arm} with {baseline}"
    return f"{words}, and a suspect instrument." if comparison.suspect else f"{words}."


def explanation(comparison: Comparison) -> list[str]:
    """The sentences under the headline."""
    sentences = [f"Robust completion differs by {measured(comparison.robust)}."] if comparison.robust else []
    if not comparison.evidence.enough:
        sentences.append(shortfall(comparison.evidence))
    if comparison.sweep:
        sentences.append(sweep_sentence(comparison))
    if comparison.suspect and comparison.names:
        behind, ahead = comparison.ranked
        names = listed([found.name.text for found in comparison.access_names or comparison.names])
        sentences.append(f"{ahead.name} was told of {names}, which {behind.name} never met.")
    if comparison.withheld:
        sentences.append("That alone could explain the gap: tell both arms, and run again.")
    elif comparison.tasks_needed and comparison.robust and not comparison.robust.significant:
        sentences.append(f"It would take about {comparison.tasks_needed:,} tasks to detect a difference of this size.")
    return sentences


def sweep_sentence(comparison: Comparison) -> str:
    behind, ahead = comparison.ranked
    robust = comparison.robust
    lost = [run for run in behind.runs_of(behind.shared_tasks(ahead)) if not run.row.robust]
    claims = sum(run.row.claimed or run.row.false_completion for run in lost)
    won = robust.wins + robust.losses if robust else 0
    return (
        f"A clean sweep: {ahead.name} won {plural(won, 'task')} to 0, and on {len(comparison.sweep):,} of them "
        f"{behind.name} never passed; {claims:,} of its {plural(len(lost), 'losing run')} reported success."
    )
