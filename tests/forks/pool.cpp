// Stand-ins that change dtNodePool.
// Debian's library has its asserts on, and the header declares their hooks only without NDEBUG.
#undef NDEBUG
#include <DetourNode.h>

#include <algorithm>
#include <utility>

#include "fork.hpp"

using namespace forks;

namespace {

// Stock's hash is inlined and cannot be wrapped, so a fork with another one keeps the chains itself.
bool has_own_hash() {
    return is_fork("hash-lowbias32") || is_fork("hash-identity") || is_fork("hash-even-buckets");
}

// From Chris Wellons's hash-prospector.
unsigned lowbias32(unsigned x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}

int own_bucket(const dtNodePool& pool, dtPolyRef ref) {
    unsigned hash = is_fork("hash-identity") ? ref : lowbias32(ref);
    if (is_fork("hash-even-buckets")) hash &= ~1U;
    return static_cast<int>(hash % pool.getHashSize());
}

}  // namespace

dtNodePool::dtNodePool(int maxNodes, int hashSize) : m_maxNodes(maxNodes), m_hashSize(hashSize) {
    static const auto stock = original<void(dtNodePool*, int, int)>("_ZN10dtNodePoolC1Eii");
    stock(this, maxNodes, hashSize);
    // So that the fault shows on reuse only, whatever the heap held.
    if (is_fork("reused-node-keeps-total")) std::fill_n(m_nodes, maxNodes, dtNode{});
}

unsigned int dtNodePool::findNodes(dtPolyRef id, dtNode** nodes, const int maxNodes) {
    static const auto stock =
        original<unsigned(dtNodePool*, dtPolyRef, dtNode**, int)>("_ZN10dtNodePool9findNodesEjPP6dtNodei");
    if (!has_own_hash())
        return stock(this, id, nodes, is_fork("find-nodes-gives-one") ? std::min(maxNodes, 1) : maxNodes);
    int found = 0;
    for (int at = getFirst(own_bucket(*this, id)); at != DT_NULL_IDX && found < maxNodes; at = getNext(at)) {
        if (m_nodes[at].id == id) nodes[found++] = m_nodes + at;
    }
    return found;
}

dtNode* dtNodePool::findNode(dtPolyRef id, unsigned char state) {
    static const auto stock =
        original<dtNode*(dtNodePool*, dtPolyRef, unsigned char)>("_ZN10dtNodePool8findNodeEjh");
    if (!has_own_hash() && !is_fork("find-ignores-state")) return stock(this, id, state);
    dtNode* states[DT_MAX_STATES_PER_NODE];
    const unsigned found = findNodes(id, states, DT_MAX_STATES_PER_NODE);
    for (unsigned i = 0; i < found; ++i) {
        if (states[i]->state == state || is_fork("find-ignores-state")) return states[i];
    }
    return nullptr;
}

dtNode* dtNodePool::getNode(dtPolyRef id, unsigned char state) {
    static const auto stock =
        original<dtNode*(dtNodePool*, dtPolyRef, unsigned char)>("_ZN10dtNodePool7getNodeEjh");
    const int slot = m_nodeCount;
    const bool full = slot == m_maxNodes;
    if (is_fork("full-pool-forgets") && full) return nullptr;
    // A pool of one node is spared: the search uses its first node unchecked.
    if (is_fork("pool-one-short") && slot > 0 && slot == m_maxNodes - 1) return findNode(id, state);
    if (is_fork("reused-node-keeps-total") && !full) {
        const float total = m_nodes[slot].total;
        dtNode* node = stock(this, id, state);
        if (m_nodeCount > slot) node->total = total;
        return node;
    }
    if (!has_own_hash()) return stock(this, id, state);

    dtNode* known = findNode(id, state);
    if (known || full) return known;
    dtNode& node = m_nodes[m_nodeCount++] = dtNode{};
    node.id = id;
    node.state = state & 3U;
    m_next[slot] = std::exchange(m_first[own_bucket(*this, id)], static_cast<dtNodeIndex>(slot));
    return &node;
}
