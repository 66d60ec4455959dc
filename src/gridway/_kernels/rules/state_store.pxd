# The labels of a search over (layer, place) states, with memory only for the parts it reaches.
#
# A layer is what the rules remember; it is found by hashing. Each layer has a table of pages, and
# a page holds the labels of PAGE consecutive places. A state is known by its label's index.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport grown

cdef enum:
    PAGE_BITS = 6
    PAGE = 64
    KEPT_PAGES = 1 << 16  # Between searches, more than these are given back.

cdef struct Label:
    double cost
    uint32_t parent
    uint16_t move
    uint16_t best_unspent  # See GeneralAStar.is_dominated.

cdef struct Page:
    int64_t first_place
    int32_t layer

cdef struct Progress:
    uint64_t flags
    int32_t stage, spent

# All that the rules remember. Progress is only ever gained, but the rest may come round again.
cdef struct Situation:
    Progress progress
    int32_t state  # Of the user's rule. It is odd if a route may not end in it.
    int32_t phase  # Of the hazards.
    int32_t sliding  # The way of a slide that has not come to rest, plus one.
    int32_t unused

cdef struct Layer:
    Situation now
    int32_t unspent  # The layer that differs from this one only in having spent nothing.
    int32_t next_in_slot

# All zeros but for `places` and `room` is an empty store.
cdef struct States:
    int64_t places
    int64_t room  # How many more labels may be made. Tables count too, by their size.
    Label* labels
    Page* pages
    Layer* layers
    uint32_t* tables  # A page's number plus one, or 0.
    int32_t* slots
    size_t page_count, layer_count, slot_count
    size_t label_capacity, page_capacity, layer_capacity, table_capacity, slot_capacity


cdef inline int64_t table_size(States* states) noexcept nogil:
    return (states.places >> PAGE_BITS) + 1


cdef inline int give_up() except -1 nogil:
    with gil:
        raise OverflowError("the search needs more than it may have")


cdef inline int take_room(States* states, int64_t labels) except -1 nogil:
    states.room -= labels
    return give_up() if states.room < 0 else 0


cdef inline uint32_t add_page(States* states, int32_t layer, int64_t place) except 0 nogil:
    cdef size_t page = states.page_count, at
    take_room(states, PAGE)
    if page == states.page_capacity:
        states.pages = <Page*>grown(states.pages, &states.page_capacity, page + 1, sizeof(Page))
    if page == states.label_capacity:
        states.labels = <Label*>grown(states.labels, &states.label_capacity, page + 1, PAGE * sizeof(Label))
    states.pages[page].layer = layer
    states.pages[page].first_place = place & -PAGE
    for at in range(page * PAGE, (page + 1) * PAGE):
        states.labels[at].cost = INFINITY
        states.labels[at].best_unspent = 0
    states.page_count += 1
    states.tables[layer * table_size(states) + (place >> PAGE_BITS)] = <uint32_t>page + 1
    return <uint32_t>page + 1


cdef inline int64_t state_at(States* states, int32_t layer, int64_t place) except -1 nogil:
    """May move the labels: hold no pointer to one across this call."""
    cdef uint32_t page = states.tables[layer * table_size(states) + (place >> PAGE_BITS)]
    if page == 0:
        page = add_page(states, layer, place)
    return <int64_t>(page - 1) << PAGE_BITS | place & (PAGE - 1)


cdef inline int64_t state_if_seen(States* states, int32_t layer, int64_t place) noexcept nogil:
    cdef int64_t page = states.tables[layer * table_size(states) + (place >> PAGE_BITS)]
    cdef int64_t state = (page - 1) * PAGE + (place & (PAGE - 1))
    return state if page and states.labels[state].cost < INFINITY else -1


cdef inline int32_t layer_of(States* states, int64_t state) noexcept nogil:
    return states.pages[state >> PAGE_BITS].layer


cdef inline int64_t place_of(States* states, int64_t state) noexcept nogil:
    return states.pages[state >> PAGE_BITS].first_place | state & (PAGE - 1)


cdef inline bint is_same(Progress one, Progress other) noexcept nogil:
    return one.flags == other.flags and one.stage == other.stage and one.spent == other.spent


cdef inline bint is_alike(Situation one, Situation other) noexcept nogil:
    cdef bint is_in_step = one.state == other.state and one.phase == other.phase and one.sliding == other.sliding
    return is_in_step and is_same(one.progress, other.progress)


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
    cdef size_t index = states.layer_count, clean = states.table_capacity
    cdef size_t tables_end = (index + 1) * table_size(states)
    take_room(states, table_size(states) // 4 + 4)
    if index == states.layer_capacity:
        states.layers = <Layer*>grown(states.layers, &states.layer_capacity, index + 1, sizeof(Layer))
    if tables_end > clean:
        states.tables = <uint32_t*>grown(states.tables, &states.table_capacity, tables_end, sizeof(uint32_t))
        memset(states.tables + clean, 0, (states.table_capacity - clean) * sizeof(uint32_t))
    states.layers[index] = Layer(now, unspent, -1)
    states.layer_count += 1
    link_layer(states, <int32_t>index)
    if states.layer_count > states.slot_count:
        rehash(states, 4 * states.slot_count)
    return <int32_t>index


cdef inline int32_t layer_for(States* states, Situation now) except -1 nogil:
    """May move the layers: hold no pointer to one across this call."""
    cdef int32_t index = slot_for(states, now)[0]
    cdef Layer* layer
    while index >= 0:
        layer = &states.layers[index]
        if is_alike(layer.now, now):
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
    memset(states, 0, sizeof(States))
    states.places = places


cdef inline int clear_states(States* states, int64_t room) except -1 nogil:
    cdef size_t page
    if states.page_count > KEPT_PAGES:
        free_states(states)
    for page in range(states.page_count):
        states.tables[
            states.pages[page].layer * table_size(states) + (states.pages[page].first_place >> PAGE_BITS)
        ] = 0
    states.page_count = states.layer_count = 0
    states.room = room
    return rehash(states, 16)
