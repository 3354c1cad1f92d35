"""Bring the store up to date with the release files."""

from collections import Counter
from datetime import date

from tipoff.data.checks import sound_player_boxes, sound_team_boxes
from tipoff.data.store import Store
from tipoff.data.tables import GAMES, PLAYER_BOXES, TEAM_BOXES, TEAMS
from tipoff.leagues import DEFAULT_FIRST_SEASON, find_league
from tipoff.scraper import releases
from tipoff.scraper.download import Source
from tipoff.scraper.schedule import games_and_teams


def scrape_releases(store: Store, seasons: range | None = None, mirror: str | None = None) -> Counter[str]:
    league, source, aside = find_league(store.league), Source(mirror or releases.RELEASES_URL), Counter[str]()
    with store.transaction():
        for season in seasons or range(DEFAULT_FIRST_SEASON, date.today().year + 2):
            paths = [releases.release_path(league, kind, season) for kind in releases.PATHS]
            schedule, team, player = (found and found.body for found in map(source.fetch, paths))
            if not schedule:
                continue
            rows = releases.read_schedule(paths[0], schedule, league, season)
            games, teams = games_and_teams(rows, league, season, aside)
            tables = [(GAMES, games), (TEAMS, teams)]
            if team:
                tables.append((TEAM_BOXES, sound_team_boxes(releases.read_team_boxes(paths[1], team), games, aside)))
            if player:
                rows = releases.read_player_boxes(paths[2], player)
                tables.append((PLAYER_BOXES, sound_player_boxes(rows, games, league, aside)))
            store.write(season, tables)
    return aside
