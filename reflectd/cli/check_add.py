"""What `reflectd check add` answers."""

from reflectd.checks import describe, describe_backtest, describe_trial, narrowing
from reflectd.checks.drafts import Drafted
from reflectd.checks.standings import Standing
from reflectd.checks.trying import Tried
from reflectd.cli import check_views as views
from reflectd.corrections import reply
from reflectd.corrections.draft_check import Added
from reflectd.sessions.context import Context
from reflectd.text import prompts


def fields(added: Added) -> dict[str, object]:
    one, was, _ = added.drafted
    result = added.tried.backtest if added.tried else None
    slip = added.tried.slip.verdict if added.tried else ""
    return views.fields(one, Standing()) | {
        "proposal": added.proposal.id if added.proposal else None,
        "backtest": views.tested(one, result) if result else None,
        "catches_slip": slip == "caught" if slip else None,
        "no_longer_catches": narrowing.lost(one.approved or was, one.latest) if was else [],
    }


def lines(context: Context, added: Added) -> list[str]:
    told = _what(added)
    if added.dropped:
        told.append(f"It takes the place of {', '.join(added.dropped)}, which missed the slip.")
    if added.tried is None:
        return [*told, "It is on already, just so."]
    return [*told, *_tried(added.drafted, added.tried), _what_now(context, added)]


def _what(added: Added) -> list[str]:
    one, was, siblings = added.drafted
    # A proposal's rule has no id yet.
    keys = describe.keys(one.latest._replace(rule="") if added.proposal else one.latest)
    if was and was != one.latest:
        told = [f"Revised {one.id}:", *keys, "It had:", *describe.difference(was, one.latest)]
    else:
        told = [f"Drafted {one.id}:", *keys]
    if siblings:
        told.append(f"The same rule also has: {', '.join(siblings)}")
    return told


def _tried(drafted: Drafted, tried: Tried) -> list[str]:
    one, was, _ = drafted
    if tried.backtest:
        told = describe_backtest.findings(one, tried.backtest, views.width())
    else:
        told = [f"Its backtest goes on in the background; see `reflectd check test {one.id}`."]
    if one.approved:
        told.append(describe_trial.revision(one.approved, one.latest, tried.trial))
    elif was and (lost := narrowing.lost(was, one.latest)):
        told.append(f"It would no longer catch {', or '.join(lost)}.")
    if tried.slip.verdict:
        told.append(reply.on_the_slip(tried.slip))
    if tried.slip.verdict == "missed":
        told.append(prompts.render("prompts/drafted-missed"))
    return told


def _what_now(context: Context, added: Added) -> str:
    name = added.drafted.check.id
    if not context.caller.session:
        return f"Switch it on: reflectd check on {name}"
    if not context.config.enabled:
        return prompts.render("prompts/drafted-paused", id=name)
    return prompts.render("prompts/drafted")
