import copy

import housesim

LINES = ("straight_flush", "three_of_a_kind", "straight", "flush", "pair")


def odds(*pays):
    return dict(zip(LINES, pays, strict=False))


def three_card(pair_plus=(35, 25, 5, 3, 1), ante_bonus=(5, 4, 1), **rules):
    tables = {"pair_plus": pair_plus, "ante_bonus": ante_bonus}
    paytables = {name: pays if isinstance(pays, dict) else odds(*pays) for name, pays in tables.items() if pays}
    return {"game": "three-card-poker", "rules": rules, "paytables": paytables}


def room(chip=1, **keys):
    return {"game": "poker", "chip": chip, **keys}


def steps(*pairs, **keys):
    return {"method": "incremental", "steps": [{"pot": pot, "take": take} for pot, take in pairs], **keys}


def pack(kind, game="three-card-poker", **keys):
    source = {"says": "Ours.", "citation": "Our controls, 4.2", "evidence": "primary"}
    return {"name": "Ours", "rules": [{"id": "ours", "game": game, "kind": kind, **source, **keys}]}


def checked(config, jurisdiction):
    return housesim.check(config, jurisdiction=jurisdiction, report=False)


def ruling(config, jurisdiction, rule="ours"):
    (found,) = (check for check in checked(config, jurisdiction).to_dict()["checks"] if check["id"] == rule)
    return found


def mended(config, check):
    """The config with the change that a check asks for."""
    assert check["remedy_keys"]
    config = copy.deepcopy(config)
    for dotted_key, value in check["remedy_keys"].items():
        *groups, key = dotted_key.split(".")
        here = config
        for group in groups:
            here = here.setdefault(group, {})
        here[key] = value
    return config
