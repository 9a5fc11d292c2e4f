from tests.support.narrowing import NARROWED, fill_queue


def test_status_takes_the_boards_filters(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)
    fill_queue(store)

    for filters, expected in NARROWED:
        flags = [
            f"--{name.replace('concern', 'verdict').replace('_', '-')}={value}"
            for name, value in filters.items()
        ]
        listed = cli("status", "--json", *flags)
        assert listed.status == 0
        assert sorted(each["claim_id"] for each in listed.objects) == expected, flags


def test_a_wrong_filter_is_refused_with_what_would_do(cli):
    assert "OVER-CAP" in cli("status", "--verdict", "dear").stderr
    assert "2026-03-31" in cli("status", "--spent-to", "31/3").stderr
    assert "not both" in cli("status", "EX-1", "--review", "open").stderr
