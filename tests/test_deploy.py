"""What can be checked of the deployment files without a container engine or a cluster."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from sqlalchemy import make_url

from adapters.ledger import Store
from adapters.programs import program
from tests.support.claims import claim
from tests.support.redis_servers import Server
from tests.support.service import enqueue, environment, eventually, results, until
from tests.support.web import API_TOKENS, Site
from worker.settings import PREFIX, Settings

ROOT = Path(__file__).parents[1]
DEPLOY = ROOT / "deploy"
KUBERNETES = DEPLOY / "kubernetes"
DEFAULTS = {name: field.default for name, field in Settings.model_fields.items()}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def load(path):
    return yaml.safe_load(path.read_text())


def by_kind(*texts):
    """Those of the web server and of the database are named apart, as `web Service`."""
    prefixes = {"web": "web ", "postgres": "postgres "}
    found = (each for text in texts for each in yaml.safe_load_all(text))
    return {prefixes.get(each["metadata"]["name"], "") + each["kind"]: each for each in found}


def manifests():
    listed = load(KUBERNETES / "kustomization.yaml")["resources"]
    return by_kind(*((KUBERNETES / name).read_text() for name in listed if name.endswith(".yaml")))


def pod(kind):
    return manifests()[kind]["spec"]["template"]


def container(kind):
    [only] = pod(kind)["spec"]["containers"]
    return only


def variables_of(kind):
    return {each["name"]: each.get("value") or each["valueFrom"] for each in container(kind)["env"]}


def compose_services():
    return load(DEPLOY / "compose.yaml")["services"]


def stages():
    """The Dockerfile's (instruction, argument) pairs, a list for each stage."""
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    parts = re.split(r"^FROM .*", text, flags=re.MULTILINE)[1:]
    return [re.findall(r"^([A-Z]+) (.*)", part, flags=re.MULTILINE) for part in parts]


def test_every_setting_named_exists():
    files = [ROOT / "Dockerfile", ROOT / "docs/operator/operations.md", DEPLOY / "compose.yaml"]
    text = "".join(path.read_text() for path in [*files, *KUBERNETES.iterdir()])
    named = {name.lower() for name in re.findall(rf"{PREFIX}([A-Z_]+)", text)}

    assert "redis_url" in named
    assert named <= DEFAULTS.keys()


def test_selectors_find_their_pods():
    found = manifests()
    worker, redis = (pod(kind)["metadata"]["labels"] for kind in ("Deployment", "StatefulSet"))

    assert worker != redis
    assert found["Deployment"]["spec"]["selector"]["matchLabels"] == worker
    assert found["PodMonitor"]["spec"]["selector"]["matchLabels"] == worker
    assert found["StatefulSet"]["spec"]["selector"]["matchLabels"] == redis
    assert found["Service"]["spec"]["selector"] == redis
    scaling = found["ScaledObject"]["spec"]
    assert scaling["scaleTargetRef"]["name"] == found["Deployment"]["metadata"]["name"]
    assert scaling["minReplicaCount"] >= 1


@pytest.mark.parametrize("service", ["worker", "web"])
def test_compose_gives_a_process_the_database_and_the_shared_files(service):
    ours, postgres = (compose_services()[name] for name in (service, "postgres"))
    url = make_url(ours["environment"][f"{PREFIX}DATABASE_URL"])
    made = postgres["environment"]
    folder = re.fullmatch(r"\$\{FILES_URL:-(.*)\}", ours["environment"][f"{PREFIX}FILES_URL"])[1]

    assert url.host in ours["depends_on"]
    assert (url.username, url.database) == (made["POSTGRES_USER"], made["POSTGRES_DB"])
    assert made["POSTGRES_PASSWORD"].startswith(url.password.removesuffix("}"))
    assert ours["volumes"] == [f"files:{folder}", "./reference:/reference:ro"]
    assert re.search(rf"install -d -o expensecheck .* {folder}$", dict(stages()[-1])["RUN"])


@pytest.mark.parametrize("kind", ["Deployment", "web Deployment"])
def test_kubernetes_gives_a_process_the_database_and_the_shared_files(kind):
    found, ours, made = manifests(), variables_of(kind), variables_of("postgres StatefulSet")
    url, service = make_url(ours[f"{PREFIX}DATABASE_URL"]), found["postgres Service"]
    labels = pod("postgres StatefulSet")["metadata"]["labels"]
    [generated] = load(KUBERNETES / "kustomization.yaml")["configMapGenerator"]
    settings = dict(each.split("=") for each in generated["literals"])
    mounts = {each["mountPath"]: each for each in container(kind)["volumeMounts"]}
    volumes = {each["name"]: each for each in pod(kind)["spec"]["volumes"]}
    files, shared = mounts[settings[f"{PREFIX}FILES_URL"]], found["PersistentVolumeClaim"]

    assert (url.host, url.port) == (
        service["metadata"]["name"],
        service["spec"]["ports"][0]["port"],
    )
    assert service["spec"]["selector"] == labels
    assert found["postgres StatefulSet"]["spec"]["selector"]["matchLabels"] == labels
    assert (url.username, url.database) == (made["POSTGRES_USER"], made["POSTGRES_DB"])
    assert ours[url.password.strip("$()")] == made["POSTGRES_PASSWORD"]
    assert (
        volumes[files["name"]]["persistentVolumeClaim"]["claimName"] == shared["metadata"]["name"]
    )
    assert shared["spec"]["accessModes"] == ["ReadWriteMany"]
    assert mounts["/reference"]["readOnly"]
    assert volumes[mounts["/reference"]["name"]]["secret"]["optional"]


def test_the_manual_creates_every_secret_that_a_pod_needs():
    manual = (ROOT / "docs/operator/operations.md").read_text()
    text = "".join(path.read_text() for path in KUBERNETES.iterdir())

    needed = set(re.findall(r"secretKeyRef: {name: expensecheck, key: ([\w-]+)}", text))

    assert needed == set(re.findall(r"--from-literal=([\w-]+)", manual)) != set()


def test_probes_and_scrapes_use_the_port_that_a_worker_serves():
    worker = container("Deployment")
    ports = {each["name"]: each["containerPort"] for each in worker["ports"]}
    job, web = load(DEPLOY / "prometheus/prometheus.yml")["scrape_configs"]
    assert [x["port"] for x in web["dns_sd_configs"]] == [DEFAULTS["web_metrics_port"]]
    [lookup] = job["dns_sd_configs"]
    [endpoint] = manifests()["PodMonitor"]["spec"]["podMetricsEndpoints"]
    probes = [worker[f"{kind}Probe"]["httpGet"] for kind in ("startup", "readiness", "liveness")]

    used = {lookup["port"], *(ports[each["port"]] for each in [endpoint, *probes])}
    assert used == {DEFAULTS["metrics_port"]}
    assert "build" in compose_services()[lookup["names"][0]]
    assert endpoint["relabelings"][0]["replacement"] == job["job_name"]


def test_kubernetes_scrapes_the_web_servers_as_compose_does():
    monitor = manifests()["web PodMonitor"]["spec"]
    [endpoint] = monitor["podMetricsEndpoints"]
    ports = {each["name"]: each["containerPort"] for each in container("web Deployment")["ports"]}
    _, job = load(DEPLOY / "prometheus/prometheus.yml")["scrape_configs"]

    assert monitor["selector"]["matchLabels"] == pod("web Deployment")["metadata"]["labels"]
    assert ports[endpoint["port"]] == DEFAULTS["web_metrics_port"]
    assert endpoint["relabelings"][0]["replacement"] == job["job_name"]


def test_the_web_service_reaches_its_own_pods_on_the_port_that_they_serve():
    found, labels = manifests(), pod("web Deployment")["metadata"]["labels"]
    [port] = found["web Service"]["spec"]["ports"]
    served, _ = container("web Deployment")["ports"]

    assert labels != pod("Deployment")["metadata"]["labels"]
    assert found["web Service"]["spec"]["selector"] == labels
    assert found["web Deployment"]["spec"]["selector"]["matchLabels"] == labels
    assert served == {"name": port["targetPort"], "containerPort": DEFAULTS["port"]}
    assert compose_services()["web"]["ports"][0].endswith(f":{DEFAULTS['port']}")
    assert container("web Deployment")["args"] == compose_services()["web"]["command"]


def test_the_web_server_passes_the_shipped_probes(store):
    *_, script = compose_services()["web"]["healthcheck"]["test"]
    probes = [value for key, value in container("web Deployment").items() if key.endswith("Probe")]
    site = Site(store, api_tokens=API_TOKENS)
    try:
        port = site.url.rpartition(":")[2]
        run(sys.executable, "-c", script.replace(str(DEFAULTS["port"]), port))
        replies = [site.client().get(each["httpGet"]["path"]) for each in probes]
    finally:
        site.stop()

    assert [each.status_code for each in replies] == [200, 200, 200]


@pytest.mark.parametrize(("service", "kind"), [("worker", "Deployment"), ("web", "web Deployment")])
def test_a_process_is_given_time_to_finish_its_work(service, kind):
    compose = int(compose_services()[service]["stop_grace_period"].removesuffix("s"))
    kubernetes = pod(kind)["spec"]["terminationGracePeriodSeconds"]

    assert min(compose, kubernetes) >= DEFAULTS["shutdown_seconds"] + 10


@pytest.mark.parametrize(
    "kind", ["Deployment", "web Deployment", "StatefulSet", "postgres StatefulSet"]
)
def test_pods_meet_the_restricted_standard_that_the_namespace_enforces(kind):
    context = pod(kind)["spec"]["securityContext"] | container(kind)["securityContext"]

    assert context["runAsNonRoot"]
    assert not context["allowPrivilegeEscalation"]
    assert context["capabilities"] == {"drop": ["ALL"]}
    assert context["seccompProfile"] == {"type": "RuntimeDefault"}


@pytest.mark.parametrize("platform", ["compose", "kubernetes"])
def test_redis_started_with_the_shipped_arguments_is_durable_and_bounded(platform, tmp_path):
    _, *shipped = {
        "compose": compose_services()["redis"]["command"],
        "kubernetes": container("StatefulSet")["args"],
    }[platform]
    defaulted = (re.sub(r"\$\{\w+:-(.*)\}", r"\1", each) for each in shipped)
    arguments = [re.sub(r"^\$.*", "secret", each) for each in defaulted]

    with Server(tmp_path / "redis", password="secret", arguments=arguments) as server:
        store = Store(server.client)
        assert store.durability_warnings() == []
        assert store.memory()[1] > 0
    assert "--requirepass" in arguments


@pytest.mark.heavy
def test_compose_accepts_the_file_and_insists_on_passwords(tmp_path):
    (tmp_path / "empty").touch()
    command = [
        *(program("docker-compose", "docker-compose>=2.24"), "--env-file", tmp_path / "empty"),
        *("--file", DEPLOY / "compose.yaml", "config", "--format", "json"),
    ]
    passwords = {
        "REDIS_PASSWORD": "one",
        "GRAFANA_PASSWORD": "two",
        "API_TOKENS": "a:admin:three",
        "POSTGRES_PASSWORD": "four",
    }

    services = json.loads(run(*command, env=passwords))["services"].values()

    assert {port["host_ip"] for each in services for port in each.get("ports", ())} == {"127.0.0.1"}
    whole_version = r":v?\d+\.\d+\.\d+|^postgres:\d+\.\d+"  # PostgreSQL's have two numbers.
    assert all(re.search(whole_version, e["image"]) for e in services if "build" not in e)
    mounts = [m for each in services for m in each.get("volumes", ()) if m["type"] == "bind"]
    assert [m["source"] for m in mounts if not Path(m["source"]).is_dir()] == []
    for name in passwords:
        refused = subprocess.run(command, env=passwords | {name: ""}, capture_output=True)
        assert refused.returncode != 0
        assert name.encode() in refused.stderr


@pytest.mark.heavy
def test_kustomize_builds_the_manifests_with_this_version_and_its_settings():
    built = by_kind(run(program("kustomize", "kustomize>=5"), "build", KUBERNETES))

    settings = built["ConfigMap"]["metadata"]["name"]
    for kind in ("Deployment", "web Deployment"):
        [ours] = built[kind]["spec"]["template"]["spec"]["containers"]
        assert ours["image"] == f"expensecheck:{version('expensecheck')}"
        assert ours["envFrom"] == [{"configMapRef": {"name": settings}}]


@pytest.mark.heavy
def test_kubernetes_loads_the_same_rules_as_compose(tmp_path):
    built = yaml.safe_load_all(run(program("kustomize", "kustomize>=5"), "build", KUBERNETES))
    rules = [each for each in built if each["kind"] == "PrometheusRule"]
    files = load(DEPLOY / "prometheus/prometheus.yml")["rule_files"]

    assert [x["spec"] for x in rules] == [load(DEPLOY / "prometheus" / name) for name in files]
    for each in rules:
        assert each["metadata"]["namespace"] == "expensecheck"
        (tmp_path / "rules.yml").write_text(yaml.dump(each["spec"]))
        checked = run(program("promtool", "prometheus"), "check", "rules", tmp_path / "rules.yml")
        assert f"{len(each['spec']['groups'][0]['rules'])} rules found" in checked


@pytest.mark.heavy
def test_prometheus_accepts_its_configuration_and_the_scaling_query(tmp_path):
    promtool = program("promtool", "prometheus")
    [trigger] = manifests()["ScaledObject"]["spec"]["triggers"]
    rule = {"record": "backlog", "expr": trigger["metadata"]["query"]}
    (tmp_path / "rules.yml").write_text(yaml.dump({"groups": [{"name": "keda", "rules": [rule]}]}))

    assert "alarms.yml" in run(promtool, "check", "config", DEPLOY / "prometheus/prometheus.yml")
    assert "1 rules found" in run(promtool, "check", "rules", tmp_path / "rules.yml")


@pytest.mark.skipif(not shutil.which("amtool"), reason="amtool is not on PATH")
def test_alertmanager_accepts_its_configuration():
    assert "SUCCESS" in run("amtool", "check-config", DEPLOY / "alertmanager/alertmanager.yml")


def follow_build_stage(root):
    """Does what the Dockerfile says, with `root` in place of /opt."""
    allowed = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), flags=re.MULTILINE)
    variables = environment() | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    folder = root
    for instruction, argument in stages()[1]:
        argument = argument.replace("/opt/", f"{root}/")
        if instruction == "ENV":
            variables |= dict(pair.split("=") for pair in argument.split())
        elif instruction == "WORKDIR":
            folder = Path(argument)
            folder.mkdir()
        elif instruction == "COPY":
            *sources, target = argument.split()
            assert set(sources) <= set(allowed)
            for source in sources:
                copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
                copy(ROOT / source, folder / target)
        else:
            assert instruction == "RUN"
            run("sh", "-c", argument, cwd=folder, env=variables)
    return folder


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_the_dockerfile_installs_a_worker_that_passes_its_health_check(
    store, redis_server, tmp_path
):
    shutil.rmtree(follow_build_stage(tmp_path))  # The last stage takes the environment alone.
    image = dict(stages()[-1])
    programs = Path(image["COPY"].split()[-1].replace("/opt/", f"{tmp_path}/")) / "bin"
    health_check = json.loads(image["HEALTHCHECK"].partition("CMD")[2])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = environment(redis_url=redis_server.url, metrics_port=port) | {"PATH": str(programs)}
    inside = {"env": variables, "cwd": tmp_path}

    def is_healthy():
        return subprocess.run(health_check, capture_output=True, **inside).returncode == 0

    command = json.loads(image["ENTRYPOINT"]) + json.loads(image["CMD"])
    with subprocess.Popen(command, **inside) as worker:
        try:
            eventually(is_healthy)
            enqueue(store, claim())
            until(store, done=1)
        finally:
            worker.terminate()

    assert worker.returncode == 0
    assert not is_healthy()
    assert results(store)[0]["provenance"]["reader"] == "embedded"
    assert not (programs / "pytest").exists()
    assert int(image["USER"]) == pod("Deployment")["spec"]["securityContext"]["runAsUser"]
