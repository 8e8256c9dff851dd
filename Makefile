# docs/lab.md describes these variables.
export MESHWRIGHT_CACHE ?= $(HOME)/.cache/meshwright
CONTROL ?= headscale
RUNNER ?= resident
DRIVER ?=
NETBIRD ?=
PEER ?=

BOOTSTRAP := $(MESHWRIGHT_CACHE)/bootstrap-$(firstword $(shell cksum lab/bootstrap.txt))
UV := $(BOOTSTRAP)/bin/uv
INSTALL := $(BOOTSTRAP)/bin/python -m lab.programs
VENV := .venv/.synced
PYTHON := .venv/bin/python
LAB_OPTIONS := --runner '$(RUNNER)' $(if $(DRIVER),--driver '$(DRIVER)') $(if $(NETBIRD),--netbird)
COLLECTIONS := .cache/collections/ansible_collections

export PATH := $(CURDIR)/.venv/bin:$(MESHWRIGHT_CACHE)/bin:$(PATH)
export ANSIBLE_COLLECTIONS_PATH := $(CURDIR)/.cache/collections

.PHONY: help demo lab-up lab-down collections generate lint unit forwarder scenarios netbird-account test bench
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' Makefile

demo: $(VENV) ## Start the lab, expose an app and fetch it from the laptop
	@$(PYTHON) -m lab demo $(LAB_OPTIONS)

lab-up: $(VENV) ## Start or update the lab [CONTROL=headscale|tailscale] [RUNNER=resident|stock] [DRIVER=native|kind] [NETBIRD=1]
	@$(PYTHON) -m lab up --control '$(CONTROL)' $(LAB_OPTIONS)

lab-down: $(VENV) ## End the lab and everything in it
	@$(PYTHON) -m lab down

# Entries are linked one by one, since a link to the checkout would contain itself.
collections: $(VENV) ## Link this collection and kubernetes.core into .cache/collections
	@mkdir -p $(COLLECTIONS)/meshwright/core $(COLLECTIONS)/kubernetes
	@ln -sfn $(addprefix $(CURDIR)/,plugins roles meta galaxy.yml) $(COLLECTIONS)/meshwright/core/
	@ln -sfn $(CURDIR)/.venv/lib/python3.12/site-packages/ansible_collections/kubernetes/core $(COLLECTIONS)/kubernetes/

generate: $(VENV) ## Regenerate the CRDs and the reference pages
	$(PYTHON) -m codegen

lint: collections ## Check style, types, imports, roles, the chart and generated files
	@$(INSTALL) helm >/dev/null
	ruff check
	ruff format --check
	mypy
	lint-imports
	ansible-lint --offline
	helm lint chart
	$(PYTHON) -m codegen --check

unit: collections ## Run the tests that need no lab
	@$(INSTALL) helm kubernetes etcd ansible-operator >/dev/null
	pytest tests/unit tests/chart tests/operator

forwarder: $(VENV) ## Test the NetBird forwarder in a real HAProxy
	@$(INSTALL) haproxy >/dev/null
	tests/forwarder/isolated pytest tests/forwarder

MOLECULE := lab/exec molecule test --scenario-name
SCENARIOS := default connector proxyclass anywhere ingress egress tailnet peerrelay recorder group-egress
TAILSCALE_SCENARIOS := dnsconfig group-ingress group-service group-apiserver

scenarios: collections ## Run the molecule scenarios on both control servers, then end the lab
	$(MAKE) lab-up CONTROL=headscale RUNNER=resident
	for name in $(SCENARIOS); do $(MOLECULE) $$name || exit; done
	lab/exec pytest tests/scenarios/test_healing.py
	$(MAKE) lab-up CONTROL=headscale RUNNER=stock
	$(MOLECULE) stock
	$(MAKE) lab-up CONTROL=tailscale RUNNER=resident
	for name in $(SCENARIOS) $(TAILSCALE_SCENARIOS); do $(MOLECULE) $$name || exit; done
	lab/exec pytest tests/lab tests/scenarios/test_healing.py
	$(MAKE) lab-up CONTROL=tailscale RUNNER=resident NETBIRD=1
	$(MOLECULE) netbird
	$(PYTHON) -m lab predecessor
	lab/exec pytest tests/scenarios/test_migration.py
	$(MAKE) lab-down

netbird-account: collections ## Run the NetBird scenario on your own cluster and account; docs/lab.md lists its variables
	@: "$${KUBECONFIG:?}" "$${NB_API_KEY:?}" "$${NETBIRD_ZONE:?}" "$${NETBIRD_HOST:?}"
	@$(INSTALL) kubernetes >/dev/null
	molecule test --scenario-name netbird

test: lint unit forwarder scenarios ## Run every check

bench: collections ## Measure the operator, beside another if given [PEER=path/to/k8s-operator]
	$(PYTHON) -m bench $(if $(PEER),--peer '$(PEER)')

$(UV):
	@echo '==> Installing uv (first run only)'
	@python3 -m venv --clear $(BOOTSTRAP)
	@$(BOOTSTRAP)/bin/pip install --quiet --requirement lab/bootstrap.txt

.venv/pyvenv.cfg: | $(UV)
	@prefix=$$($(INSTALL) python) && $(UV) venv --quiet --clear --python "$$prefix/bin/python3.12"

$(VENV): pyproject.toml uv.lock .venv/pyvenv.cfg | $(UV)
	@echo '==> Installing Python packages'
	@$(UV) sync --quiet --frozen
	@touch $@
