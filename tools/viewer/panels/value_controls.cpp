#include "value_controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "kineo/support/text.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

using document::Schema;
using document::SchemaType;
using document::ValueType;

constexpr size_t max_vector_length = 4;
/// A wider range gets a drag field, because one pixel of a slider would be too coarse.
constexpr double max_slider_range = 16;

struct NumberRange {
    double min;
    double max;
};

/// Returns the closed, finite range that a control offers for a number or an integer.
NumberRange get_number_range(const Schema& schema) {
    constexpr double max_magnitude = 1e8;
    const double margin = schema.type == SchemaType::integer ? 1 : 1e-3;
    return {std::max(schema.minimum + (schema.excludes_minimum ? margin : 0), -max_magnitude),
            std::min(schema.maximum - (schema.excludes_maximum ? margin : 0), max_magnitude)};
}

/// Rounds a number from a control to the digits that are worth writing to a file.
Value to_number_value(const Schema& schema, double number) {
    return schema.type == SchemaType::integer ? Value(std::round(number)) : Value(static_cast<float>(number));
}

bool drag_numbers(const Schema& schema, std::span<double> numbers, const char* format) {
    const NumberRange range = get_number_range(schema);
    double magnitude = schema.type == SchemaType::integer ? 20 : schema.unit == "degrees" ? 100 : 0.5;
    for (const double number : numbers) magnitude = std::max(magnitude, std::abs(number));
    return ImGui::DragScalarN("##numbers", ImGuiDataType_Double, numbers.data(), static_cast<int>(numbers.size()),
                              static_cast<float>(magnitude / 200), &range.min, &range.max, format,
                              ImGuiSliderFlags_AlwaysClamp);
}

const char* get_number_format(const Schema& schema) {
    return schema.type == SchemaType::integer ? "%.0f" : "%.4g";
}

/// Edits the first three of `components`, which are linear.
bool pick_linear_color(std::span<double> components) {
    Vec3 srgb = glm::convertLinearToSRGB(Vec3(components[0], components[1], components[2]), 2.4f);
    if (!ImGui::ColorEdit3("##color", &srgb.x, ImGuiColorEditFlags_NoInputs)) return false;
    const Vec3 linear = glm::convertSRGBToLinear(srgb);
    std::copy_n(&linear.x, 3, components.begin());
    return true;
}

std::vector<double> get_components(const Schema& schema, const Value& value, const Value& default_value) {
    const std::span<const Value> elements = value.get_elements();
    const std::span<const Value> default_elements = default_value.get_elements();
    if (elements.empty())
        return std::vector(default_elements.empty() ? schema.max_count : default_elements.size(), value.as_number());
    std::vector<double> components(std::max(elements.size(), default_elements.size()));
    for (size_t index = 0; index < components.size(); ++index)
        components[index] = (index < elements.size() ? elements : default_elements)[index].as_number();
    return components;
}

std::string format_choice(const Schema& schema, const Value& value, const Value& default_value) {
    if (value.get_type() == ValueType::number) return fmt::format("{}", value.as_number());
    if (value.get_type() != ValueType::boolean) return to_lower_case(value.as_string());
    if (!value.as_bool()) return std::string(schema.choices[0]);
    const std::string& default_choice = default_value.as_string();
    return default_choice.empty() || default_choice == schema.choices[0] ? std::string(schema.choices[1])
                                                                         : default_choice;
}

}  // namespace

bool is_vector(const Schema& schema) {
    return schema.type == SchemaType::array && schema.max_count <= max_vector_length &&
           (schema.element->type == SchemaType::number || schema.element->type == SchemaType::integer);
}

Value edit_boolean(const Value& value) {
    bool is_checked = value.as_bool();
    return ImGui::Checkbox("##boolean", &is_checked) ? Value(is_checked) : Value();
}

Value edit_number(const Schema& schema, const Value& value) {
    double number = value.as_number();
    const NumberRange range = get_number_range(schema);
    const std::string format = fmt::format("{} {}", get_number_format(schema), schema.unit);
    const bool has_changed = range.max - range.min <= max_slider_range
                                 ? ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &range.min,
                                                       &range.max, format.c_str(), ImGuiSliderFlags_AlwaysClamp)
                                 : drag_numbers(schema, {&number, 1}, format.c_str());
    return has_changed ? to_number_value(schema, number) : Value();
}

Value edit_choice(const Schema& schema, const Value& value, const Value& default_value) {
    const std::string current_choice = format_choice(schema, value, default_value);
    Value result;
    if (!ImGui::BeginCombo("##choice", current_choice.c_str())) return result;
    for (const std::string_view choice : schema.choices) {
        const bool is_current = choice == current_choice;
        if (ImGui::Selectable(std::string(choice).c_str(), is_current) && !is_current) result = choice;
    }
    ImGui::EndCombo();
    return result;
}

Value edit_srgb_color(const Schema& schema, const Value& value) {
    const std::string& text = value.as_string();
    glm::uvec4 bytes(255);
    for (int channel = 0; channel < 4 && 3 + 2 * channel <= std::ssize(text); ++channel) {
        const char* digits = text.data() + 1 + ptrdiff_t{2} * channel;
        std::from_chars(digits, digits + 2, bytes[channel], 16);
    }
    Vec4 color = Vec4(bytes) / 255.0f;
    const ImGuiColorEditFlags alpha_flag =
        schema.is_opaque ? ImGuiColorEditFlags_NoAlpha : ImGuiColorEditFlags_AlphaBar;
    if (!ImGui::ColorEdit4("##color", &color.x, ImGuiColorEditFlags_NoInputs | alpha_flag)) return {};
    bytes = glm::round(glm::clamp(color, 0.0f, 1.0f) * 255.0f);
    const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
    return bytes.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, bytes.a);
}

Value edit_vector(const Schema& schema, const Value& value, const Value& default_value, bool may_be_color) {
    const std::vector<double> old_components = get_components(schema, value, default_value);
    std::vector<double> components = old_components;
    bool has_changed = false;
    // Three or four components need a row of their own, which leaves space for the picker.
    if (components.size() >= 3) {
        const auto is_normalized = [](double component) { return component >= 0 && component <= 1; };
        if (may_be_color && std::ranges::all_of(components, is_normalized)) {
            has_changed = pick_linear_color(components);
        } else {
            ImGui::AlignTextToFramePadding();
            add_text(schema.element->unit, palette::disabled_text);
        }
        ImGui::SetNextItemWidth(-FLT_MIN);
    }
    has_changed |= drag_numbers(*schema.element, components, get_number_format(*schema.element));
    if (!has_changed) return {};

    // A component that the user has not changed keeps all its digits.
    std::vector<Value> elements;
    for (size_t index = 0; index < components.size(); ++index) {
        const bool is_unchanged = components[index] == old_components[index];
        elements.push_back(is_unchanged ? components[index] : to_number_value(*schema.element, components[index]));
    }
    return Value::make_array(std::move(elements));
}

}  // namespace kineo::viewer
