#include "kineo/archive/controller.h"

#include "archive/layout.h"
#include "archive/sections.h"
#include "kineo/archive/open.h"

namespace kineo {
namespace archive {

KINEO_MAX_ENUMERATOR(spec::Blend::direct);
KINEO_MAX_ENUMERATOR(spec::Interruption::destination_then_source);
KINEO_MAX_ENUMERATOR(spec::Test::not_equal);
KINEO_MAX_ENUMERATOR(spec::Type::trigger);

KINEO_TABLE(spec::Parameter, Parameter, name, type, initial);
KINEO_TABLE(spec::Condition, Condition, parameter, test, value);
KINEO_TABLE(spec::Transition, Transition, to, conditions, duration, duration_is_fraction, exit_time, offset,
            interruption, ordered, to_self);
KINEO_TABLE(spec::Motion, Motion, clip, position, weight, speed, cycle_offset, blend, x, y, normalise, children);
KINEO_TABLE(spec::State, State, name, motion, transitions, speed, cycle_offset, speed_parameter, time_parameter, wrap,
            timing_motion);
KINEO_TABLE(spec::Machine, Machine, name, states, machines, entries, initial, any_state, exits);
KINEO_TABLE(spec::Layer, Layer, name, machine, weight, weight_parameter, additive, mask, except, animated_only);
KINEO_TABLE(spec::Curve::Key, CurveKey, seconds, value);
KINEO_TABLE(spec::Curve, Curve, name, keys);
KINEO_TABLE(spec::Clip, ControllerClip, name, duration, wrap, events, curves, reference, reference_seconds);
KINEO_TABLE(spec::Controller, Controller, parameters, layers, clips);

Result<SectionData> write_section(const spec::Controller& controller) {
    return TableWriter::write_section(SectionKind::controller, controller);
}

}  // namespace archive

Result<spec::Controller> open_controller(const ArchiveBytes& bytes) {
    return archive::TableReader::read_section<spec::Controller>(bytes, archive::SectionKind::controller);
}

Result<Controller> create_archive_controller(const spec::Controller& spec, const Character* character,
                                             const Flipbook* flipbook) {
    if (character != nullptr) return Controller::create(spec, *character);
    return flipbook != nullptr ? Controller::create(spec, *flipbook) : Controller::create(spec);
}

}  // namespace kineo
