from gridway._kernels.index.hub_assembly import HubAssembly

class HubGates:
    def __init__(self, index: HubAssembly, most: int) -> None: ...
