# The labels of a search over (layer, place) states, in memory proportional to the number of states reached.
#
# A layer is what the rules remember; it is found by hashing. A state is known by its label's index, and labels come in
# pages. A dense page holds PAGE consecutive places of one layer, and is found through that layer's table. That is
# fast, but wasteful where the states are scattered. So tables and dense pages are paid for with credit, which the
# search earns by settling states. Without credit, a state goes into a sparse page, and is found by hashing.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport grown

cdef enum:
    PAGE_BITS = 6
    PAGE = 64
    KEPT_PAGES = 1 << 16  # Between searches, a store with more pages than this is freed.
    SPARSE = -1  # In place of a page's layer.
    # Credit and room are counted in labels.
    FIRST_CREDIT = 1 << 19
    DENSE_CREDIT = 4  # For each state settled, so dense pages pay for themselves once they are a quarter full.
    SPARSE_CREDIT = 1  # This lets a search return to dense pages.
    SPARSE_SIZE = 3  # A label, its key and its slots.

cdef struct Label:
    double cost
    uint32_t parent
    uint16_t move
    uint16_t best_unspent  # See GeneralAStar.is_dominated.

cdef struct Key:
    int64_t place
    int32_t layer

cdef struct Progress:
    uint64_t flags
    int32_t stage, spent

# All that the rules remember. Progress only increases, but the other fields may return to earlier values.
cdef struct Situation:
    Progress progress
    int32_t state  # The state of the user's rule. It is odd if a route may not end in it.
    int32_t phase  # The phase of the hazards.
    int32_t sliding  # The action of a slide that has not come to rest, plus one.
    int32_t unused

cdef struct Layer:
    Situation now
    int32_t unspent  # The layer that differs from this one only in having spent nothing.
    int32_t next_in_slot
    size_t table  # Where its table starts. The table at 0 stays empty, for the layers that have none.

# All zeros except for `places` is an empty store.
cdef struct States:
    int64_t places
    int64_t room  # How many more labels may be made. Tables count too, by their size.
    int64_t credit
    Label* labels
    Key* pages  # For a dense page, its first state. For a sparse page, SPARSE and the index of its first key.
    Layer* layers
    uint32_t* tables  # A page's number plus one, or 0.
    int32_t* slots
    size_t page_count, layer_count, table_count, slot_count
    size_t label_capacity, page_capacity, layer_capacity, table_capacity, slot_capacity
    Key* keys  # The keys of the sparse states.
    uint32_t* sparse_slots  # A state plus one, or 0. Open addressing, at most half full.
    uint8_t* sparse_filter  # A Bloom filter of the runs of PAGE places that have a sparse state; a byte per slot.
    size_t key_count, sparse_slot_count, key_capacity
    int64_t last_sparse


cdef inline int64_t table_size(States* states) noexcept nogil:
    return (states.places >> PAGE_BITS) + 1


cdef inline int raise_too_many_states() except -1 with gil:
    # A .pxd file cannot import a Python name at its top level.
    from gridway._kernels.errors import TooManyStatesError
    raise TooManyStatesError("the search needs more states than its limit")


cdef inline int take_room(States* states, int64_t labels) except -1 nogil:
    states.room -= labels
    return raise_too_many_states() if states.room < 0 else 0


cdef inline Key key_of(States* states, int64_t state) noexcept nogil:
    cdef Key page = states.pages[state >> PAGE_BITS]
    page.place |= state & (PAGE - 1)
    return states.keys[page.place] if page.layer == SPARSE else page


cdef inline int32_t layer_of(States* states, int64_t state) noexcept nogil:
    return key_of(states, state).layer


cdef inline int64_t place_of(States* states, int64_t state) noexcept nogil:
    return key_of(states, state).place


cdef inline void earn_credit(States* states, int64_t settled) noexcept nogil:
    states.credit += SPARSE_CREDIT if states.pages[settled >> PAGE_BITS].layer == SPARSE else DENSE_CREDIT


cdef inline int64_t add_page(States* states, int32_t layer, int64_t first_place) except -1 nogil:
    """Add a page of labels, and return its first state."""
    cdef size_t page = states.page_count, at
    if page == states.page_capacity:
        states.pages = <Key*>grown(states.pages, &states.page_capacity, page + 1, sizeof(Key))
    if page == states.label_capacity:
        states.labels = <Label*>grown(states.labels, &states.label_capacity, page + 1, PAGE * sizeof(Label))
    states.pages[page] = Key(first_place, layer)
    for at in range(page * PAGE, (page + 1) * PAGE):
        states.labels[at].cost = INFINITY
        states.labels[at].best_unspent = 0
    states.page_count += 1
    return page * PAGE


cdef inline uint32_t* table_entry(States* states, int32_t layer, int64_t place) noexcept nogil:
    return &states.tables[states.layers[layer].table + (place >> PAGE_BITS)]


cdef inline size_t add_table(States* states) except? 0 nogil:
    cdef size_t start = states.table_count * table_size(states), clean = states.table_capacity
    cdef size_t end = start + table_size(states)
    if end > clean:
        states.tables = <uint32_t*>grown(states.tables, &states.table_capacity, end, sizeof(uint32_t))
        memset(states.tables + clean, 0, (states.table_capacity - clean) * sizeof(uint32_t))
    states.table_count += 1
    return start


cdef inline uint64_t key_hash(int32_t layer, int64_t place) noexcept nogil:
    cdef uint64_t mixed = <uint64_t>layer * 0xC2B2AE3D27D4EB4FULL + <uint64_t>place * 0x9E3779B97F4A7C15ULL
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 28


cdef inline uint32_t* sparse_slot(States* states, int32_t layer, int64_t place) noexcept nogil:
    """The slot that holds a sparse state, or the empty slot where it belongs."""
    cdef size_t mask = states.sparse_slot_count - 1, at = key_hash(layer, place) & mask
    cdef Key key
    while states.sparse_slots[at]:
        key = key_of(states, states.sparse_slots[at] - 1)
        if key.place == place and key.layer == layer:
            break
        at = (at + 1) & mask
    return &states.sparse_slots[at]


cdef inline size_t filter_bit(States* states, int32_t layer, int64_t place) noexcept nogil:
    return key_hash(layer, place >> PAGE_BITS) & (8 * states.sparse_slot_count - 1)


cdef inline bint may_be_sparse(States* states, int32_t layer, int64_t place) noexcept nogil:
    cdef size_t bit = filter_bit(states, layer, place)
    return states.key_count and states.sparse_filter[bit >> 3] >> (bit & 7) & 1


cdef inline void link_sparse(States* states, int64_t state) noexcept nogil:
    cdef Key key = key_of(states, state)
    cdef size_t bit = filter_bit(states, key.layer, key.place)
    states.sparse_filter[bit >> 3] |= 1 << (bit & 7)
    sparse_slot(states, key.layer, key.place)[0] = <uint32_t>state + 1


cdef inline int rehash_sparse(States* states) except -1 nogil:
    cdef size_t count = max(4 * states.key_count, <size_t>PAGE), unused = 0, page, state
    states.sparse_slots = <uint32_t*>grown(states.sparse_slots, &unused, count, sizeof(uint32_t) + 1)
    states.sparse_filter, states.sparse_slot_count = <uint8_t*>(states.sparse_slots + count), count
    memset(states.sparse_slots, 0, count * (sizeof(uint32_t) + 1))
    for page in range(states.page_count if states.key_count else 0):
        if states.pages[page].layer == SPARSE:
            for state in range(page * PAGE, min((page + 1) * PAGE, <size_t>states.last_sparse + 1)):
                link_sparse(states, state)
    return 0


cdef inline int64_t add_sparse(States* states, int32_t layer, int64_t place) except -1 nogil:
    take_room(states, SPARSE_SIZE)
    if 2 * states.key_count == states.sparse_slot_count:
        rehash_sparse(states)
    if states.key_count == states.key_capacity:
        states.keys = <Key*>grown(states.keys, &states.key_capacity, states.key_count + 1, sizeof(Key))
    if states.key_count % PAGE:
        states.last_sparse += 1
    else:
        states.last_sparse = add_page(states, SPARSE, states.key_count)
    states.keys[states.key_count] = Key(place, layer)
    states.key_count += 1
    link_sparse(states, states.last_sparse)
    return states.last_sparse


cdef inline int64_t state_off_table(States* states, int32_t layer, int64_t place) except -1 nogil:
    """Find or add a state that is in no dense page yet."""
    # The first table is free: like the search's other arrays, it is proportional to the grid.
    cdef bint needs_table = states.layers[layer].table == 0 and states.table_count > 1
    cdef int64_t state, size = PAGE + (table_size(states) // 4 if needs_table else 0)
    if may_be_sparse(states, layer, place):
        state = sparse_slot(states, layer, place)[0]
        return state - 1 if state else add_sparse(states, layer, place)
    if size > states.credit:
        return add_sparse(states, layer, place)
    take_room(states, size)
    states.credit -= size
    if states.layers[layer].table == 0:
        states.layers[layer].table = add_table(states)
    state = add_page(states, layer, place & -PAGE)
    table_entry(states, layer, place)[0] = <uint32_t>states.page_count
    return state | place & (PAGE - 1)


cdef inline int64_t state_at(States* states, int32_t layer, int64_t place) except -1 nogil:
    """Find or add a state. This may move the labels, so hold no pointer to one across the call."""
    cdef int64_t page = table_entry(states, layer, place)[0]
    if page == 0:
        return state_off_table(states, layer, place)
    return (page - 1) << PAGE_BITS | place & (PAGE - 1)


cdef inline int64_t state_if_seen(States* states, int32_t layer, int64_t place) noexcept nogil:
    cdef int64_t page = table_entry(states, layer, place)[0], state = -1
    if page:
        state = (page - 1) << PAGE_BITS | place & (PAGE - 1)
    elif may_be_sparse(states, layer, place):
        state = <int64_t>sparse_slot(states, layer, place)[0] - 1
    return state if state >= 0 and states.labels[state].cost < INFINITY else -1


cdef inline bint is_same(Progress one, Progress other) noexcept nogil:
    return one.flags == other.flags and one.stage == other.stage and one.spent == other.spent


cdef inline bint is_same_situation(Situation one, Situation other) noexcept nogil:
    cdef bint is_rest_same = one.state == other.state and one.phase == other.phase and one.sliding == other.sliding
    return is_rest_same and is_same(one.progress, other.progress)


cdef inline uint64_t hash_of(Progress progress, int32_t place) noexcept nogil:
    cdef uint64_t rest = (<uint64_t>progress.stage << 42) + (<uint64_t>progress.spent << 21) + place
    cdef uint64_t mixed = progress.flags * 0x9E3779B97F4A7C15ULL + rest
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 32


cdef inline int32_t* slot_for(States* states, Situation now) noexcept nogil:
    cdef uint32_t rest = <uint32_t>now.state * 0x9E3779B1U + <uint32_t>now.phase * 4099U + <uint32_t>now.sliding
    return &states.slots[hash_of(now.progress, rest >> 1 ^ rest & 1) & (states.slot_count - 1)]


cdef inline void link_layer(States* states, int32_t index) noexcept nogil:
    cdef Layer* layer = &states.layers[index]
    cdef int32_t* slot = slot_for(states, layer.now)
    layer.next_in_slot = slot[0]
    slot[0] = index


cdef inline int rehash(States* states, size_t slot_count) except -1 nogil:
    cdef size_t index
    if slot_count > states.slot_capacity:
        states.slots = <int32_t*>grown(states.slots, &states.slot_capacity, slot_count, sizeof(int32_t))
    states.slot_count = slot_count
    memset(states.slots, -1, slot_count * sizeof(int32_t))
    for index in range(states.layer_count):
        link_layer(states, <int32_t>index)
    return 0


cdef inline int32_t add_layer(States* states, Situation now) except -1 nogil:
    cdef int32_t unspent = <int32_t>states.layer_count
    cdef Situation unbroken = now
    if now.progress.spent:
        unbroken.progress.spent = 0
        unspent = layer_for(states, unbroken)
    cdef size_t index = states.layer_count
    take_room(states, 4)
    if index == states.layer_capacity:
        states.layers = <Layer*>grown(states.layers, &states.layer_capacity, index + 1, sizeof(Layer))
    states.layers[index] = Layer(now, unspent, -1, 0)
    states.layer_count += 1
    link_layer(states, <int32_t>index)
    if states.layer_count > states.slot_count:
        rehash(states, 4 * states.slot_count)
    return <int32_t>index


cdef inline int32_t layer_for(States* states, Situation now) except -1 nogil:
    """Find or add a layer. This may move the layers, so hold no pointer to one across the call."""
    cdef int32_t index = slot_for(states, now)[0]
    cdef Layer* layer
    while index >= 0:
        layer = &states.layers[index]
        if is_same_situation(layer.now, now):
            return index
        index = layer.next_in_slot
    return add_layer(states, now)


cdef inline void free_states(States* states) noexcept nogil:
    cdef int64_t places = states.places
    free(states.labels)
    free(states.pages)
    free(states.layers)
    free(states.tables)
    free(states.slots)
    free(states.keys)
    free(states.sparse_slots)
    memset(states, 0, sizeof(States))
    states.places = places


cdef inline int clear_states(States* states, int64_t room) except -1 nogil:
    cdef size_t page
    if states.page_count > KEPT_PAGES:
        free_states(states)
    for page in range(states.page_count):
        if states.pages[page].layer != SPARSE:
            table_entry(states, states.pages[page].layer, states.pages[page].place)[0] = 0
    states.page_count = states.layer_count = states.table_count = states.key_count = states.sparse_slot_count = 0
    states.room, states.credit = room, min(room // 2, <int64_t>FIRST_CREDIT)
    add_table(states)
    return rehash(states, 16)
