#include "file_dialog.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <cstdlib>

#include "cli/io/console.h"
#include "cli/io/outputs.h"
#include "kineo/support/text.h"
#include "viewer/platform/imgui_compatibility.h"
#include "viewer/platform/widgets.h"

namespace kineo::viewer {
namespace {

/// Returns the document's name with `extension`, and with a number if the working directory has that name.
std::string make_unused_file_name(const Document& document, std::string_view extension) {
    std::string stem = document.files[0].stem().stem().string();
    if (stem.empty()) stem = "kineo";
    std::string name = fmt::format("{}{}", stem, extension);
    std::error_code ignored_error;
    for (int suffix = 2; std::filesystem::exists(name, ignored_error); ++suffix)
        name = fmt::format("{}-{}{}", stem, suffix, extension);
    return name;
}

/// Removes the surrounding spaces and quotes of a pasted path, and expands `~/`.
std::filesystem::path parse_typed_path(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    const bool is_quoted = text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    if (is_quoted) text = text.substr(1, text.size() - 2);
    const char* home = std::getenv("HOME");
    if (home != nullptr && text.starts_with("~/")) return std::filesystem::path(home) / text.substr(2);
    return text;
}

}  // namespace

void FileDialog::open_for(Purpose purpose, const Session& session) {
    const Document& document = session.get_document();
    *this = {};
    // A scene file keeps its own view and clips by default. Asset files have none to keep, except for a controller.
    if (!document.is_scene_file) save_options_ = {.stores_view = true, .stores_previews = !session.has_controller()};
    purpose_ = purpose;
    needs_focus_ = true;
    const bool proposes_open_file =
        purpose == Purpose::open || (purpose == Purpose::save_scene && document.is_scene_file);
    path_ = proposes_open_file
                ? document.files[0].string()
                : make_unused_file_name(document, purpose == Purpose::save_screenshot ? ".png" : ".scene.json");
}

void FileDialog::draw_save_options(const Session& session) {
    bool has_changed = ImGui::Checkbox("Store the camera and the image size", &save_options_.stores_view);
    if (session.has_previews()) {
        has_changed |= ImGui::Checkbox("Store the previewed clips", &save_options_.stores_previews);
        add_tooltip("A stored clip replaces its object's controller and timeline");
    }
    needs_focus_ |= has_changed;
}

Result<void> FileDialog::save_file(Session& session) {
    const std::filesystem::path path = parse_typed_path(path_);
    const bool is_screenshot = purpose_ == Purpose::save_screenshot;
    const std::string_view extension = is_screenshot ? ".png" : ".json";
    if (to_lower_case(path.extension().string()) != extension) {
        return make_error(ErrorCode::invalid_argument,
                          fmt::format("{}: the extension is \"{}\"; expected \"{}\"", path.string(),
                                      path.extension().string(), extension));
    }

    // The scene file is the only input that may be replaced. Like any existing file, it needs a second confirmation.
    const Document& document = session.get_document();
    cli::InputFileSet protected_files;
    for (const std::filesystem::path& input : document.input_files) {
        if (!document.is_scene_file || input != document.files[0]) protected_files.add(input);
    }
    if (Result<void> check = protected_files.check_output(path); !check) return check;
    if (std::error_code ignored_error;
        std::filesystem::exists(path, ignored_error) && std::exchange(confirmed_path_, path_) != path_) {
        return make_error(ErrorCode::invalid_argument, path_ + " exists. Replace it?");
    }
    return (is_screenshot ? session.encode_screenshot() : session.encode_scene(path, save_options_))
        .and_then([&](const std::vector<std::byte>& bytes) { return cli::write_output(path, bytes, protected_files); });
}

std::optional<std::pair<FileDialog::Purpose, std::filesystem::path>> FileDialog::draw(Session& session) {
    if (!purpose_) return std::nullopt;
    constexpr std::array titles{"Open", "Save the picture", "Save the scene"};
    const char* title = titles[static_cast<size_t>(*purpose_)];
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    ImGui::SetNextWindowPos(to_imgui(to_vec2(ImGui::GetIO().DisplaySize) * Vec2(0.5f, 0.3f)), ImGuiCond_Always,
                            {0.5f, 0});
    ImGui::SetNextWindowSize({em_to_pixels(32), 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return std::nullopt;

    std::error_code ignored_error;
    add_wrapped_text("From " + std::filesystem::current_path(ignored_error).string());
    if (needs_focus_) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    bool is_confirmed =
        ImGui::InputText("##path", &path_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    needs_focus_ &= !ImGui::IsItemActive();
    if (ImGui::IsItemEdited()) error_message_.clear();
    if (purpose_ == Purpose::save_scene) draw_save_options(session);
    if (!error_message_.empty()) add_wrapped_text(error_message_, palette::highlight);
    const bool is_open_dialog = purpose_ == Purpose::open;
    is_confirmed |= ImGui::Button(is_open_dialog             ? "Open"
                                  : confirmed_path_ == path_ ? "Replace"
                                                             : "Save",
                                  {em_to_pixels(6), 0});
    ImGui::SameLine();
    const bool is_canceled = ImGui::Button("Cancel", {em_to_pixels(6), 0}) || is_escape_pressed();

    std::optional<std::pair<Purpose, std::filesystem::path>> selection;
    if (is_confirmed) {
        const Result<void> result = is_open_dialog ? Result<void>() : save_file(session);
        if (result) selection.emplace(*purpose_, parse_typed_path(path_));
        if (!result) error_message_ = result.error().message;
        if (!result) cli::print_warning(error_message_);
        needs_focus_ = true;
    }
    if (selection || is_canceled) {
        ImGui::CloseCurrentPopup();
        purpose_.reset();
    }
    ImGui::EndPopup();
    return selection;
}

}  // namespace kineo::viewer
