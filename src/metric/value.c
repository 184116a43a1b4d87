#include <math.h>

#include "metric/formula.h"

static bool holds(double value)
{
	return value != 0 && !isnan(value);
}

/* One side can decide these, even if the other is undefined. */
static double logical(enum node_kind kind, double a, double b)
{
	if (kind == NODE_OR && (holds(a) || holds(b)))
		return 1;
	if (kind == NODE_AND && (a == 0 || b == 0))
		return 0;
	if (isnan(a) || isnan(b))
		return NAN;
	return kind == NODE_AND;
}

static double arithmetic(enum node_kind kind, double a, double b)
{
	switch (kind) {
	case NODE_XOR:
		return holds(a) != holds(b);
	case NODE_LESS:
		return a < b;
	case NODE_GREATER:
		return a > b;
	case NODE_ADD:
		return a + b;
	case NODE_SUBTRACT:
		return a - b;
	case NODE_MULTIPLY:
		return a * b;
	case NODE_DIVIDE:
		return b == 0 ? NAN : a / b;
	case NODE_REMAINDER:
		return trunc(b) == 0 ? NAN : fmod(trunc(a), trunc(b));
	case NODE_MIN:
		return fmin(a, b);
	case NODE_MAX:
		return fmax(a, b);
	case NODE_RATIO:
		return b == 0 ? 0 : a / b;
	default:
		return NAN;
	}
}

static double operate(const struct node *node, leaf_value *leaf, const void *data)
{
	double a = formula_value(node->operands[0], leaf, data);

	if (node->kind == NODE_NEGATE)
		return -a;
	if (node->kind == NODE_IF)
		return isnan(a) ? NAN : formula_value(node->operands[a != 0 ? 1 : 2], leaf, data);
	double b = formula_value(node->operands[1], leaf, data);

	if (node->kind == NODE_OR || node->kind == NODE_AND)
		return logical(node->kind, a, b);
	return isnan(a) || isnan(b) ? NAN : arithmetic(node->kind, a, b);
}

double formula_value(const struct node *root, leaf_value *leaf, const void *data)
{
	if (root->kind == NODE_NUMBER)
		return root->number;
	double value = root->kind < NODE_NEGATE ? leaf(root, data) : operate(root, leaf, data);

	/* Adding 0 turns -0 into 0. */
	return isfinite(value) ? value + 0.0 : NAN;
}

static bool add_weights(const struct node *node, double factor, double *weights, size_t count)
{
	if (node->kind == NODE_NAME && node->input < count) {
		weights[node->input] += factor;
		return isfinite(weights[node->input]);
	}
	if (node->kind < NODE_NEGATE)
		return false;
	const struct node *a = node->operands[0];
	const struct node *b = node->operands[1];

	switch (node->kind) {
	case NODE_NEGATE:
		return add_weights(a, -factor, weights, count);
	case NODE_ADD:
	case NODE_SUBTRACT:
		return add_weights(a, factor, weights, count) &&
		       add_weights(b, node->kind == NODE_ADD ? factor : -factor, weights, count);
	case NODE_MULTIPLY:
		if (a->kind == NODE_NUMBER)
			return add_weights(b, factor * a->number, weights, count);
		return b->kind == NODE_NUMBER && add_weights(a, factor * b->number, weights, count);
	case NODE_DIVIDE:
		return b->kind == NODE_NUMBER && b->number != 0 &&
		       add_weights(a, factor / b->number, weights, count);
	default:
		return false;
	}
}

bool formula_weights(const struct node *root, double *weights, size_t count)
{
	return add_weights(root, 1, weights, count);
}
