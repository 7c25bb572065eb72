import json
import sys
from pathlib import Path

schema = json.loads(Path("validate/agent.schema.json").read_text())
agents = {path.stem: json.loads(path.read_text()) for path in sorted(Path("agents").glob("*.json"))}
faults = [f"{name} is missing" for name in ("billing", "greeter", "refunds") if name not in agents]
for name, agent in agents.items():
    faults += [f"{name}: {key} is missing" for key in schema["required"] if key not in agent]
    faults += [f"{name}: {key} is not in the schema" for key in agent if key not in schema["properties"]]

reach_a_person = {"person"}
for _ in agents:
    reach_a_person |= {name for name, agent in agents.items() if reach_a_person & set(agent.get("handsTo", []))}
faults += [f"{name}: no chain of handovers reaches 'person'" for name in agents if name not in reach_a_person]

print("\n".join(faults) or f"{len(agents)} agents are valid")
sys.exit(bool(faults))
