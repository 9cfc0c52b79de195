a_label: "Drain hose 129 now"
b_label: "Drain hose 130 now"
c_label: "Drain hose 131 now"
d_label: "Drain hose 132 now"
