#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace kineo {

template <class Signature>
class FunctionRef;

/// A non-owning reference to a callable, for callback parameters. It never allocates, and must not outlive the
/// callable.
template <class Return, class... Args>
class FunctionRef<Return(Args...)> {
public:
    template <std::invocable<Args...> Callable>
        requires(!std::same_as<std::remove_cvref_t<Callable>, FunctionRef>)
    FunctionRef(Callable&& callable)
        : callable_(const_cast<void*>(static_cast<const void*>(&callable))),
          call_([](void* target, Args... args) -> Return {
              return (*static_cast<std::remove_reference_t<Callable>*>(target))(std::forward<Args>(args)...);
          }) {}

    Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
    void* callable_;
    Return (*call_)(void*, Args...);
};

}  // namespace kineo
