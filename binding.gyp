{
  "variables": {
    # "address,undefined" in CI, through GYP_DEFINES.
    "sanitize%": "",
    # 1 builds the AVX-512 path on SIMDe's portable intrinsics, to test it on a processor without AVX-512.
    "emulate_avx512%": 0,
  },
  "target_defaults": {
    "include_dirs": ["native"],
    # Without fused multiply-add, every compiler and instruction set rounds alike.
    "cflags_cc": ["-std=c++17", "-O3", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden", "-fPIC"],
    "cflags!": ["-fno-omit-frame-pointer"],
    "xcode_settings": {
      "CLANG_CXX_LANGUAGE_STANDARD": "c++17",
      "GCC_SYMBOLS_PRIVATE_EXTERN": "YES",
      "MACOSX_DEPLOYMENT_TARGET": "11.0",
      "OTHER_CFLAGS": ["-O3", "-ffp-contract=off"],
    },
    "msvs_settings": {"VCCLCompilerTool": {"AdditionalOptions": ["/fp:precise", "/utf-8"]}},
    "conditions": [
      ["sanitize!=''", {
        "cflags_cc": ["-fsanitize=<(sanitize)", "-fno-sanitize-recover=all", "-g1", "-O1"],
        "ldflags": ["-fsanitize=<(sanitize)"],
      }],
      ["emulate_avx512==1", {"defines": ["COUNTERWEIGHT_EMULATE_AVX512"]}],
    ],
  },
  "targets": [
    {
      "target_name": "counterweight",
      # Not a dependency on its gyp target, which would write makefiles outside this package.
      "include_dirs": ["<!(node -p \"require('node-addon-api').include_dir\")"],
      "defines": [
        "NAPI_VERSION=8",
        "NAPI_CPP_EXCEPTIONS",
        "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS",
      ],
      "defines!": ["_HAS_EXCEPTIONS=0"],
      "cflags_cc!": ["-fno-exceptions"],
      "xcode_settings": {"GCC_ENABLE_CPP_EXCEPTIONS": "YES"},
      "msvs_settings": {"VCCLCompilerTool": {"ExceptionHandling": 1}},
      "sources": [
        "native/binding/arguments.cc",
        "native/binding/image.cc",
        "native/binding/memory.cc",
        "native/binding/module.cc",
        "native/binding/rbf.cc",
        "native/binding/search.cc",
        "native/binding/synthesis.cc",
        "native/binding/trees.cc",
        "native/isa/baseline.cc",
        "native/isa/dispatch.cc",
        "native/kernels/bins.cc",
        "native/kernels/cells.cc",
        "native/kernels/copies.cc",
        "native/kernels/descend.cc",
        "native/kernels/ranked.cc",
        "native/kernels/filter.cc",
        "native/kernels/frame.cc",
        "native/kernels/grow.cc",
        "native/kernels/image.cc",
        "native/kernels/rbf.cc",
        "native/kernels/search.cc",
        "native/kernels/selection.cc",
        "native/kernels/split.cc",
        "native/kernels/synthesis.cc",
        "native/kernels/tree.cc",
        "native/kernels/walk.cc",
        "native/pages.cc",
        "native/pool.cc",
      ],
      "conditions": [
        ["target_arch=='x64'", {"dependencies": ["avx2", "avx512"]}],
        ["target_arch=='arm64'", {"sources": ["native/isa/neon.cc", "native/isa/neon_image.cc"]}],
      ],
    },
  ],
  "conditions": [
    ["target_arch=='x64'", {
      "targets": [
        {
          "target_name": "avx2",
          "type": "static_library",
          "win_delay_load_hook": "false",
          "sources": ["native/isa/avx2.cc", "native/isa/avx2_image.cc"],
          "cflags_cc": ["-mavx2"],
          "xcode_settings": {"OTHER_CFLAGS": ["-mavx2"]},
          "msvs_settings": {"VCCLCompilerTool": {"AdditionalOptions": ["/arch:AVX2"]}},
        },
        {
          "target_name": "avx512",
          "type": "static_library",
          "win_delay_load_hook": "false",
          "sources": ["native/isa/avx512.cc"],
          "variables": {"flags": ["-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mavx512vnni"]},
          "conditions": [["emulate_avx512==0", {"cflags_cc": ["<@(flags)", "-Wno-uninitialized", "-Wno-maybe-uninitialized"]}, {"cflags_cc": ["-Wno-psabi"]}]],
          "xcode_settings": {"OTHER_CFLAGS": ["<@(flags)"]},
          "msvs_settings": {"VCCLCompilerTool": {"AdditionalOptions": ["/arch:AVX512"]}},
        },
      ],
    }],
  ],
}
