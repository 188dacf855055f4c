#pragma once

#include "effect/builder.h"

// Arithmetic that keeps growing time out of shaders. Sums are regrouped so that a value is always a varying term plus
// a term that is shared over the frame. Periodic functions reduce the shared term by their period, in double.
namespace kineo::effect {

struct SplitScalar {
    Scalar varying;
    Scalar shared;
};

SplitScalar split_scalar(Scalar value);
/// Returns `value` minus an integer number of periods, or `value` itself if `period` is varying.
Scalar reduce_by_period(Scalar value, Scalar period);

Scalar operator+(Scalar a, Scalar b);
Scalar operator-(Scalar a, Scalar b);
Scalar operator*(Scalar a, Scalar b);
Scalar operator/(Scalar a, Scalar b);

Scalar sine(Scalar angle);
Scalar cosine(Scalar angle);
Scalar floor(Scalar value);
Scalar modulo(Scalar value, Scalar divisor);

Scalar absolute(Scalar value);
Scalar minimum(Scalar a, Scalar b);
Scalar maximum(Scalar a, Scalar b);
Scalar clamp(Scalar value, Scalar low, Scalar high);
Scalar mix(Scalar a, Scalar b, Scalar fraction);
/// 0 below the edge, and 1 from it on.
Scalar step(Scalar edge, Scalar value);
/// Uses the magnitude of `base`, since GPUs have no power of a negative number. A constant odd exponent keeps the sign.
Scalar power(Scalar base, Scalar exponent);

}  // namespace kineo::effect
