# Runs at every build, so that results name the commit that was built and not the one that was
# configured. OUTPUT is rewritten only when it would change.

function(ask_git variable)
  set(answer "")
  if(EXISTS ${SOURCE}/.git)
    execute_process(COMMAND git --no-optional-locks ${ARGN} WORKING_DIRECTORY ${SOURCE}
                    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  # A branch's name may hold characters that would end a C++ string.
  string(REGEX REPLACE "[^-A-Za-z0-9_./:+]" "_" answer "${answer}")
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

ask_git(id log -1 --format=%H)
ask_git(time log -1 --format=%cI)
ask_git(branch branch --show-current)
ask_git(changes status --porcelain --untracked-files=no)
if(id STREQUAL "")
  set(id unversioned)
endif()
set(dirty true)
if(changes STREQUAL "")
  set(dirty false)
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "clbench/results/results.hpp"

climg::bench::Commit climg::bench::this_commit() {
    return {.id = "@id@", .time = "@time@", .branch = "@branch@", .dirty = @dirty@};
}
]])
