"""The namespaces."""

from reviewgate.languages.links.model import Space
from reviewgate.languages.links.spaces.charts import ChartValues
from reviewgate.languages.links.spaces.ci import Inputs, Jobs
from reviewgate.languages.links.spaces.commands import Commands, Tasks
from reviewgate.languages.links.spaces.components import Components, Events, Offers, Props, Slots
from reviewgate.languages.links.spaces.environment import Environment, Settings
from reviewgate.languages.links.spaces.files import Assets, Stems, Templates
from reviewgate.languages.links.spaces.fixtures import Fixtures
from reviewgate.languages.links.spaces.messages import Messages
from reviewgate.languages.links.spaces.orm import Fields
from reviewgate.languages.links.spaces.packages import Packages
from reviewgate.languages.links.spaces.routes import Routes, UrlNames, UrlParameters
from reviewgate.languages.links.spaces.selectors import SELECTORS, DataAttributes, ModuleClasses, StyleVariables
from reviewgate.languages.links.spaces.services import Objects, Services, Stages
from reviewgate.languages.links.spaces.templates import Attributes, Blocks, ContextKeys, Functions

SPACES: tuple[Space, ...] = (
    *(Environment(), Settings(), Routes(), UrlNames(), UrlParameters()),
    *(Templates(), Assets(), Stems(), ContextKeys(), Functions(), Attributes(), Blocks()),
    *(SELECTORS, ModuleClasses(), StyleVariables(), DataAttributes()),
    *(Components(), Props(), Events(), Slots(), Offers(), Messages()),
    *(Services(), Stages(), Objects(), ChartValues()),
    *(Jobs(), Inputs(), Commands(), Tasks(), Fields(), Fixtures(), Packages()),
)
