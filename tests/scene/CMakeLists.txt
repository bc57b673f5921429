include(presentation.cmake)
