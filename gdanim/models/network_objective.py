"""The cost of a network. It has many minima and no formula for any of them."""

from gdanim.models.network import Network
from gdanim.models.table import TableObjective
from gdanim.words.catalogue import Message, message, named


class NetworkObjective(TableObjective):
    model: Network

    @property
    def network(self) -> Network:
        return self.model

    def _layers_in_words(self) -> Message:
        units = "+".join(map(str, self.settings.hidden))
        return message(
            "setting.hidden", units=units, activation=named("activation", self.settings.activation or "tanh")
        )
