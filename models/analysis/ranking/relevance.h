#pragma once

namespace oddnode {
class Relevance {};
} // namespace oddnode
