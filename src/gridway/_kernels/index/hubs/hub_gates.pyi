from gridway._kernels.index.hubs.hub_assembly import HubAssembly

class HubGates:
    def __init__(self, index: HubAssembly, most: int) -> None: ...
