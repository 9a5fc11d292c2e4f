"""`webhooks`. No worker runs, so no hook is called."""

URL = "http://127.0.0.1:9/events"


def test_a_hook_is_added_listed_without_its_secret_and_removed(cli, store, redis_server):
    cli.configure(redis_url=redis_server.url)

    added = cli("webhooks", "add", URL)

    [hook] = store.webhooks.all()
    assert hook.secret in added.stdout.splitlines()
    assert cli("webhooks", "list").stdout.split() == [hook.id, URL]
    assert "secret" not in cli("webhooks", "list", "--json").objects[0]
    assert cli("webhooks", "add", URL, "--after", "yesterday").status == 2
    assert [cli("webhooks", "remove", hook.id).status for _ in range(2)] == [0, 1]
    assert store.webhooks.all() == []
