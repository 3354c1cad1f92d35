"""What the soccer commands print."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tipoff.cli.tables import table
from tipoff.forecast.record import Estimate
from tipoff.formatting import BLANK, number, percent, signed
from tipoff.soccer.published import ODDS_SOURCES, Match, Report, SoccerForecast, league_name

if TYPE_CHECKING:
    from tipoff.soccer.daily import Forecaster
    from tipoff.soccer.importing import Imported


def describe_sources(counts: Mapping[str, int]) -> str:
    named = (f"{ODDS_SOURCES.get(source, 'none')} {count:,}" for source, count in counts.items())
    return f"Opening odds: {', '.join(named) or 'none'}."


def describe_import(imported: "Imported") -> str:
    file, matches = imported.file, imported.file.matches
    results = matches["home_goals"].count()
    lines = [
        f"{imported.source}: results {results:,}, fixtures {len(matches) - results:,}; "
        f"new {imported.added:,}, already stored {len(matches) - imported.added:,}.",
        describe_sources({str(source): count for source, count in matches["open_source"].value_counts().items()}),
    ]
    if file.impossible:
        lines.append(f"Left out for impossible odds: {file.impossible:,}.")
    if file.impossible_closing:
        lines.append(f"Kept without their impossible closing odds: {file.impossible_closing:,}.")
    lines += [f"Learned that {spelling} is {club}." for spelling, club in imported.learned.items()]
    return "\n  ".join(lines)


def describe_matches(matches: list[Match]) -> str:
    if not matches:
        return "No fixtures to forecast. Add some with: tipoff soccer import FILE"
    rows = [
        [
            str(match.date),
            league_name(match.country, match.league),
            f"{match.home} v {match.away}",
            *(f"{percent(chance)} at {price:5.2f}" for chance, price in zip(match.chances, match.odds, strict=True)),
            ODDS_SOURCES[match.odds_source],
            f"{match.bet} {signed(100 * match.edge)}%" if match.bet else "",
        ]
        for match in matches
    ]
    return table(["Date", "League", "Match", "Home", "Draw", "Away", "Odds", "Edge"], rows, left=(0, 1, 2, 6, 7))


def describe_skipped(forecaster: "Forecaster") -> str:
    count = forecaster.skipped_fixtures()
    reason = f"having no odds or a date before the last result ({forecaster.as_of})"
    return f"\nFixtures not forecast, {reason}: {count:,}." if count else ""


def describe_update(forecaster: "Forecaster", published: SoccerForecast) -> str:
    graded = published.record.overall.matches if published.record else 0
    return (
        f"{'Retrained the network. ' * forecaster.retrained}Published as of {published.as_of}: "
        f"{len(published.upcoming):,} upcoming, {graded:,} graded.{describe_skipped(forecaster)}"
    )


def interval(estimate: Estimate | None) -> str:
    if estimate is None:
        return BLANK
    return f"{signed(100 * estimate.value)}% ({signed(100 * estimate.low)} to {signed(100 * estimate.high)})"


def describe_report(report: Report) -> str:
    losses = [
        [league_name(row.label), f"{row.matches:,}", *(number(x, 4) for x in (row.tipoff, row.opening, row.closing))]
        for row in [*report.countries, report.overall]
    ]
    bets = [
        [
            each.rule,
            f"{each.result.bets if each.result else 0:,}",
            *map(interval, (each.result.roi if each.result else None, each.closing_value, each.at_close)),
        ]
        for each in report.strategies
    ]
    gap = report.gap
    return "\n\n".join(
        [
            f"{report.first_day} to {report.last_day}. {describe_sources(report.odds_sources)}",
            table(["Log loss", "Matches", "Tipoff", "Opening", "Closing"], losses),
            f"{report.verdict} Gap: {signed(gap.value, 4)} (95%: {signed(gap.low, 4)} to {signed(gap.high, 4)}).",
            table(["Rule", "Bets", "Return per unit", "Closing-line value", "At closing odds"], bets),
            report.profit_verdict,
        ]
    )
